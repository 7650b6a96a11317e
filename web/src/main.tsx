import { render } from "preact";
import { App } from "./shell/App";
import { startStorage } from "./storage/autosave";

startStorage();
render(<App />, document.body);
