import { serveCalls } from "../../api/engine-thread.ts";
import { Executor } from "../executor.ts";

serveCalls((cancel) => new Executor(cancel));
