// The page's entry, for the playground and for an embed's frame.
import { render } from "preact";
import { claimText } from "./claims";
import { followAddress, takeShared } from "./share/opening";
import { ShareButton } from "./share/ShareButton";
import { App } from "./shell/App";
import { startStorage } from "./storage/autosave";

const query = new URLSearchParams(location.search);
claimText(takeShared);

if (query.has("embed")) {
  import("./embed/frame").then(({ startFrame }) => startFrame(query));
} else {
  startStorage();
  followAddress().then(() => render(<App actions={<ShareButton />} />, document.body));
}
