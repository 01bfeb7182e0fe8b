import { serveCalls } from "../engine-thread.ts";
import { ServedProgram } from "../program/served-program.ts";

serveCalls((cancel) => new ServedProgram(cancel));
