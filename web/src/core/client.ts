import type { Question, Reply, View } from "./messages";

const patienceMs = 20_000;

/** Runs the core in a worker: one question at a time, and only the newest waits behind it. */
export class CoreClient {
  #worker: Worker | undefined;
  #isReady = false;
  #running: Question | undefined;
  #waiting: Question | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly onView: (question: Question, view: View) => void,
    private readonly onFailure: (reason: string) => void,
  ) {}

  ask(question: Question): void {
    this.#waiting = question;
    this.#next();
  }

  #next(): void {
    if (!this.#waiting) return;
    this.#worker ??= this.#start();
    if (!this.#isReady || this.#running) return;
    [this.#running, this.#waiting] = [this.#waiting, undefined];
    this.#timer = setTimeout(() => this.#fail(`it ran for more than ${patienceMs / 1000} seconds`), patienceMs);
    this.#worker.postMessage(this.#running);
  }

  #start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onerror = () => this.#fail("it could not be loaded");
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (data.kind === "crash") return this.#fail(data.reason);
      const question = this.#finish();
      this.#isReady = true;
      if (data.kind === "view" && question) this.onView(question, data.view);
      this.#next();
    };
    return worker;
  }

  #finish(): Question | undefined {
    const question = this.#running;
    clearTimeout(this.#timer);
    this.#running = undefined;
    return question;
  }

  /** The next question gets a new worker. One that never started is not retried until the next edit. */
  #fail(reason: string): void {
    const hadStarted = this.#isReady;
    this.#finish();
    this.#worker?.terminate();
    [this.#worker, this.#isReady] = [undefined, false];
    this.onFailure(reason);
    if (hadStarted) this.#next();
  }
}
