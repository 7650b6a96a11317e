import { type Session, sessionOf } from "../src/session";
import text from "./shop/template.json?raw";

/** What a first visit shows. One file and no settings, so that pasting over it leaves nothing of it behind. */
export const opening: Session = sessionOf([{ name: "template.json", text }]);
