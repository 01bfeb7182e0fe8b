import { serveCalls } from "../../api/engine-thread.ts";
import { ConsoleExecutor } from "../console/engine/executor.ts";

serveCalls((cancel) => new ConsoleExecutor(cancel));
