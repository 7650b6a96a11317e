// The page's entry, for the playground and for an embed's frame.
import { render } from "preact";
import { followAddress } from "./links";
import { App } from "./shell/App";
import { startStorage } from "./storage/autosave";
import { ignoreRepeats } from "./ui/repeats";
import { listenForUndo } from "./undo/steps";

ignoreRepeats();
listenForUndo();

const query = new URLSearchParams(location.search);

if (query.has("embed")) {
  import("./embed/frame").then(({ startFrame }) => startFrame(query));
} else {
  startStorage();
  followAddress().then(() => render(<App />, document.body));
}
