import { render } from "preact";
import { App } from "./shell/App";
import { hasOwnWork } from "./state";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/problems.css";
import "./styles/order.css";
import "./styles/grid.css";

// Nothing is stored, so leaving would lose what was typed.
addEventListener("beforeunload", (event) => {
  if (hasOwnWork.value) event.preventDefault();
});

render(<App />, document.body);
