// Lets synchronous code in a worker thread call asynchronous handlers on another thread.

import { MessageChannel, type MessagePort, receiveMessageOnPort, type Transferable } from "node:worker_threads";
import { CancelFlag } from "./cancel-flag.ts";
import { fromPlainError, type PlainError, toPlainError } from "./plain-error.ts";

/** The calling side of a bridge on its way to a worker; list `port` among what is transferred. */
export interface BridgeEnd {
  readonly port: MessagePort;
  readonly cancel: SharedArrayBuffer;
}

/** An argument or a result whose buffers move to the other thread instead of being copied. */
export class Moved<T> {
  constructor(
    readonly value: T,
    readonly buffers: readonly Transferable[],
  ) {}
}

type Handler = (...args: never[]) => unknown;
type Handlers<H> = { [N in keyof H]: Handler };
type Arguments<F> = F extends (...args: infer A) => unknown ? { [I in keyof A]: A[I] | Moved<A[I]> } : never;
type Unmoved<T> = T extends Moved<infer V> ? V : T;
type Result<F> = F extends (...args: never[]) => infer R ? Unmoved<Awaited<R>> : never;

interface Request {
  /** Missing if no answer is wanted. */
  readonly id: number | undefined;
  readonly name: string;
  readonly args: unknown[];
}

interface Answer {
  readonly id: number;
  readonly value?: unknown;
  readonly error?: PlainError;
}

const unwrapped = (value: unknown): unknown => (value instanceof Moved ? value.value : value);
const buffersOf = (value: unknown): readonly Transferable[] => (value instanceof Moved ? value.buffers : []);

/** Answers calls on this thread, starting them in the order made. Does not keep the process alive. */
export function serveBridge<H extends Handlers<H>>(handlers: H, cancel: CancelFlag): BridgeEnd {
  const { port1: port, port2: farPort } = new MessageChannel();
  const handle = ({ name, args }: Request): unknown => handlers[name as keyof H](...(args as never[]));
  port.on("message", async (request: Request) => {
    const { id } = request;
    if (id === undefined) return void handle(request);
    try {
      const result = await handle(request);
      port.postMessage({ id, value: unwrapped(result) }, buffersOf(result));
    } catch (error) {
      port.postMessage({ id, error: toPlainError(error) });
    }
    cancel.wake();
  });
  port.unref();
  return { port: farPort, cancel: cancel.buffer };
}

/** A call under way. Either wait for it or abandon it, once. */
export interface PendingCall<T> {
  wait(): T;
  abandon(): void;
}

/** The calling side. Arguments and results are cloned as by `postMessage`. */
export class Bridge<H extends Handlers<H>> {
  readonly cancel: CancelFlag;
  readonly #port: MessagePort;
  readonly #awaited = new Map<number, Answer | undefined>();
  #lastId = 0;

  constructor(end: BridgeEnd) {
    this.#port = end.port;
    this.cancel = new CancelFlag(end.cancel);
  }

  /** Blocks until the handler is done. Throws what it throws, or Cancelled. */
  call<N extends keyof H & string>(name: N, ...args: Arguments<H[N]>): Result<H[N]> {
    return this.start(name, ...args).wait();
  }

  /** Like `call`, but this thread can go on computing until it needs the result. */
  start<N extends keyof H & string>(name: N, ...args: Arguments<H[N]>): PendingCall<Result<H[N]>> {
    const id = ++this.#lastId;
    this.#post(id, name, args);
    this.#awaited.set(id, undefined);
    const abandon = () => void this.#awaited.delete(id);
    const wait = () => {
      try {
        const { value, error } = this.cancel.waitFor(() => this.#answerTo(id));
        if (error) throw fromPlainError(error);
        return value as Result<H[N]>;
      } finally {
        abandon();
      }
    };
    return { wait, abandon };
  }

  /** Returns at once, also after cancelling. The handler must not fail. */
  notify<N extends keyof H & string>(name: N, ...args: Arguments<H[N]>): void {
    this.#post(undefined, name, args);
  }

  #post(id: number | undefined, name: string, args: readonly unknown[]): void {
    this.#port.postMessage({ id, name, args: args.map(unwrapped) } satisfies Request, args.flatMap(buffersOf));
  }

  #answerTo(id: number): Answer | undefined {
    while (this.#awaited.get(id) === undefined) {
      const answer = receiveMessageOnPort(this.#port)?.message as Answer | undefined;
      if (!answer) return undefined;
      if (this.#awaited.has(answer.id)) this.#awaited.set(answer.id, answer);
    }
    return this.#awaited.get(id);
  }
}
