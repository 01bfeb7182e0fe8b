import { operator, service, UserError } from "../../core/index.ts";
import { int } from "../standard/index.ts";

export const plannerSettings = service("planner settings", () => ({ broadcastBytes: 32 * 2 ** 20 }));

export const settingOperators = [
  operator({
    name: "sqlbroadcastlimit",
    signature: "int -> int",
    help: "Sets the estimated bytes up to which SQL plans may copy a join's input to all servers; gives the old limit.",
    example: ["sqlbroadcastlimit(33554432) >= 0", "TRUE"],
    effects: true,
    reach: "session",
    bind(call) {
      const bytes = call.arity(1)[0].value(int);
      return {
        type: int.name,
        run() {
          const settings = call.context.use(plannerSettings);
          const [before, limit] = [settings.broadcastBytes, bytes() ?? -1];
          if (limit < 0) throw new UserError("the limit must be 0 or more bytes");
          settings.broadcastBytes = limit;
          return before;
        },
      };
    },
  }),
];
