// The page as an embed: in the element's frame, or in a plain iframe with a link. It never touches storage.
import { effect, signal } from "@preact/signals";
import { render } from "preact";
import type { Diagnostic } from "../core/messages";
import { openLink } from "../links";
import { dismiss, notices, notify } from "../notices";
import { readFile } from "../reading";
import { chooseNothing } from "../selection";
import { restored } from "../session";
import { Notices } from "../shell/Notices";
import { Workbench } from "../shell/Workbench";
import { answer, change, failure, isReadOnly, onFirstAnswer, open, reveal, session } from "../state";
import { EmbedBar } from "./EmbedBar";
import type { Content, ToFrame, ToHost } from "./messages";
import { offerWayBack } from "./wayBack";
import "./embed.css";

/** Nothing that is sent to the host is private. */
const tellHost = (message: ToHost): void => parent.postMessage(message, "*");

/** Any other value, or none, leaves the choice to the system. */
function setTheme(theme: string | null | undefined): void {
  document.documentElement.dataset.theme = theme ?? "";
}

function parsedOptions(text: string | null): unknown {
  try {
    return JSON.parse(text ?? "{}");
  } catch (error) {
    throw new Error(`its \`options\` are not JSON (${(error as Error).message})`);
  }
}

async function openContent(content: Content): Promise<boolean> {
  if ("link" in content) return openLink(content.link);
  try {
    if ("failure" in content) throw new Error(content.failure);
    const files = await Promise.all(content.files.map((file) => readFile(file)));
    open(restored({ files, options: parsedOptions(content.options) }));
    dismiss("embed");
    return true;
  } catch (error) {
    const text = `This example cannot be shown: ${(error as Error).message}.`;
    const action = "failure" in content ? { label: "Try again", run: () => tellHost({ kind: "ready" }) } : undefined;
    notify({ topic: "embed", severity: "error", text, action });
    return false;
  }
}

/** An embed's editor is short, so it starts at the error, unless the author has chosen something else. */
function revealProblem(problem: Diagnostic | undefined): void {
  const [{ selected, activeFile }, span] = [session.value, problem?.labels[0]?.span];
  if (problem?.severity === "note" || selected || span?.file !== activeFile) return;
  reveal(span);
  // The cursor has chosen a resource, whose details would only make the embed taller.
  chooseNothing();
}

let stopOffering: (() => void) | undefined;

async function show(content: Content, view: string | null): Promise<void> {
  stopOffering?.();
  if (!(await openContent(content))) return render(<Notices />, document.body);
  change({ tab: restored({ tab: view }).tab ?? session.value.tab });
  stopOffering = offerWayBack();
  const page = (
    <>
      <EmbedBar original={session.value} />
      <Workbench />
    </>
  );
  render(page, document.body);
  onFirstAnswer(revealProblem);
}

const patienceMs = 1000;

/** From the first answer on, so that the host's page shifts only once; but the editor does not wait for a slow core. */
function reportHeight(): void {
  const report = (): void =>
    tellHost({ kind: "height", height: Math.ceil(document.body.getBoundingClientRect().height) });
  const observer = new ResizeObserver(report);
  const isOverdue = signal(false);
  setTimeout(() => (isOverdue.value = true), patienceMs);
  effect(() => {
    if (!answer.value && !failure.value && notices.value.length === 0 && !isOverdue.value) return;
    observer.observe(document.body);
    // A frame that is still out of sight is not told of resizes.
    setTimeout(report);
  });
}

export function startFrame(query: URLSearchParams): void {
  const isInElement = query.get("embed") === "element";
  document.documentElement.classList.add("embed");
  document.documentElement.classList.toggle("fitted", isInElement);
  isReadOnly.value = query.has("readonly");
  setTheme(query.get("theme"));
  if (!isInElement) {
    const follow = (): Promise<void> =>
      show(location.hash ? { link: location.hash } : { files: [], options: null }, query.get("view"));
    addEventListener("hashchange", follow);
    follow();
    return;
  }
  addEventListener("message", ({ source, data }: MessageEvent<ToFrame>) => {
    if (source !== parent) return;
    if (data.kind === "theme") setTheme(data.theme);
    else if (data.kind === "content") show(data.content, query.get("view")).then(reportHeight);
  });
  tellHost({ kind: "ready" });
}
