import { notLoaded, reportMissing, retry } from "../network";
import type { Call, Core, Reply } from "./messages";

const patienceMs = 20_000;
/** For a call whose answer is out of date already. Starting a worker takes less. */
const patienceOnceReplacedMs = 2_000;

interface Job extends Call {
  resolve(result: unknown): void;
  reject(reason: Error): void;
}

/** The core did not arrive over the network. */
export class Unreachable extends Error {}

/** Runs the core in a worker, one call at a time. */
export class CoreClient {
  #worker: Worker | undefined;
  #isReady = false;
  #running: Job | undefined;
  readonly #waiting = new Map<keyof Core | Job, Job>();
  #timer: ReturnType<typeof setInterval> | undefined;

  /** Calls for which `outwaitsNetwork` holds are answered once the core has arrived, however late. */
  constructor(
    private readonly edition: "small" | "whole" = "whole",
    private readonly outwaitsNetwork = (_: keyof Core): boolean => false,
  ) {}

  /**
   * Of the calls to one function only the newest waits; one that it replaces gives undefined.
   * Rejects if the core crashes, runs too long or is unreachable.
   */
  call<Name extends keyof Core>(
    name: Name,
    ...args: Parameters<Core[Name]>
  ): Promise<ReturnType<Core[Name]> | undefined> {
    return new Promise((resolve, reject) => {
      const job = { name, args, resolve, reject };
      this.#waiting.get(name)?.resolve(undefined);
      // What was typed into one field is not made obsolete by what is typed into the next.
      this.#waiting.set(name === "readTyped" ? job : name, job);
      this.#next();
    });
  }

  readonly #next = (): void => {
    const [first] = this.#waiting;
    if (!first) return;
    const [key, job] = first;
    this.#worker ??= this.#start();
    if (!this.#isReady || this.#running) return;
    this.#waiting.delete(key);
    this.#running = job;
    const deadline = performance.now() + patienceMs;
    this.#timer = setInterval(() => this.#watch(job, deadline), patienceOnceReplacedMs);
    this.#worker.postMessage({ name: job.name, args: job.args } satisfies Call);
  };

  #watch(job: Job, deadline: number): void {
    if (this.#waiting.has(job.name)) {
      this.#finish()?.resolve(undefined);
      this.#restart();
    } else if (performance.now() >= deadline) this.#fail(`it ran for more than ${patienceMs / 1000} seconds`);
  }

  #start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module", name: this.edition });
    worker.onerror = () => (this.#isReady ? this.#fail("its worker failed") : this.#waitForNetwork());
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (data.kind === "crash") return this.#fail(data.reason);
      if (data.kind === "unreachable") return this.#waitForNetwork();
      this.#isReady = true;
      if (data.kind === "result") this.#finish()?.resolve(data.result);
      else retry();
      this.#next();
    };
    return worker;
  }

  #finish(): Job | undefined {
    const job = this.#running;
    clearInterval(this.#timer);
    this.#running = undefined;
    return job;
  }

  /** The next call gets a new worker. If this one never started, the calls that wait fail too. */
  #fail(reason: string): void {
    this.#finish()?.reject(new Error(reason));
    if (!this.#isReady) {
      for (const job of this.#waiting.values()) job.reject(new Error(reason));
      this.#waiting.clear();
    }
    this.#restart();
  }

  #waitForNetwork(): void {
    this.#stop();
    for (const [key, job] of this.#waiting) {
      if (this.outwaitsNetwork(job.name)) continue;
      this.#waiting.delete(key);
      job.reject(new Unreachable(notLoaded("it")));
    }
    if (this.#waiting.size > 0) reportMissing(this.#next);
  }

  #stop(): void {
    this.#worker?.terminate();
    [this.#worker, this.#isReady] = [undefined, false];
  }

  #restart(): void {
    this.#stop();
    this.#next();
  }
}
