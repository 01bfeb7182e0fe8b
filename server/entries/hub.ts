import { serveCalls } from "../../api/engine-thread.ts";
import { HubKeeper } from "../lane/hub-keeper.ts";

serveCalls(() => new HubKeeper());
