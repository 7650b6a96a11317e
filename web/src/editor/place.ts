import { session } from "../state";
import { offsetsIn } from "./positions";

export const shownText = (): string =>
  session.value.files.find(({ name }) => name === session.value.activeFile)?.text ?? "";

/** A position in the editor, as the core's queries take it. */
export const placeOf = (position: number): [file: string, offset: number] => [
  session.value.activeFile,
  offsetsIn(shownText())(position),
];
