// The page as an embed: in the element's frame, or in a plain iframe with a link. It never touches storage.
import { effect } from "@preact/signals";
import { render } from "preact";
import { notices, notify } from "../notices";
import { chooseNothing } from "../selection";
import { restored } from "../session";
import { openLink } from "../share/opening";
import { Notices } from "../shell/Notices";
import { read } from "../shell/openFiles";
import { Workbench } from "../shell/Workbench";
import { answer, change, failure, isReadOnly, open, reveal, session } from "../state";
import { setTheme } from "../theme";
import { EmbedBar } from "./EmbedBar";
import type { Content, ToFrame, ToHost } from "./messages";
import "./embed.css";

/** Nothing that is sent to the host is private. */
const tellHost = (message: ToHost): void => parent.postMessage(message, "*");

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
    const files = await Promise.all(content.files.map((file) => read(file)));
    open(restored({ files, options: parsedOptions(content.options) }));
    return true;
  } catch (error) {
    notify({ topic: "embed", severity: "error", text: `This example cannot be shown: ${(error as Error).message}.` });
    return false;
  }
}

/** An embed's editor is short, so it starts at the fault, unless the author has chosen something else. */
function revealFirstFault(): void {
  const stop = effect(() => {
    if (!answer.value) return;
    const { severity, labels } = answer.value.view.problems[0]?.diagnostic ?? {};
    queueMicrotask(() => {
      stop();
      const { selected, activeFile } = session.value;
      if (severity === "note" || selected || labels?.[0]?.span.file !== activeFile) return;
      reveal(labels[0].span);
      // The cursor has chosen a resource, whose details would only make the embed taller.
      chooseNothing();
    });
  });
}

async function show(content: Content, view: string | null): Promise<void> {
  if (!(await openContent(content))) return render(<Notices />, document.body);
  change({ tab: restored({ tab: view }).tab ?? session.value.tab });
  const page = (
    <>
      <EmbedBar original={session.value} />
      <Workbench />
    </>
  );
  render(page, document.body);
  revealFirstFault();
}

/** From the first answer on, so that the host's page shifts once and not at each step of loading. */
function reportHeight(): void {
  const report = (): void =>
    tellHost({ kind: "height", height: Math.ceil(document.body.getBoundingClientRect().height) });
  const observer = new ResizeObserver(report);
  effect(() => {
    if (!answer.value && !failure.value && notices.value.length === 0) return;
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
