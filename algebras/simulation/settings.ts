import { service } from "../../core/index.ts";
import { DAY } from "../datetime/index.ts";
import { setting, Twister } from "../random/index.ts";
import { int, real } from "../standard/index.ts";

/** How vehicles drive. Lengths are in metres and speeds in km/h. */
export interface Habits {
  readonly pieceLength: number;
  /** Divided by the speed limit, the probability of an event on a piece. */
  readonly eventConstant: number;
  /** The share of events that are stops. The others slow the vehicle down. */
  readonly stopShare: number;
  /** Per piece. */
  readonly acceleration: number;
  /** In milliseconds. */
  readonly meanWait: number;
  /** The probability of stopping at a junction, at 3 times the class of the street left plus that of the next. */
  readonly junctionStops: readonly number[];
  /** The highest speed limits of side streets, main streets and freeways. */
  readonly classLimits: readonly number[];
  /** How far from a vertex of a line the vehicle may be to enter it. */
  readonly startTolerance: number;
}

export const INITIAL_HABITS: Habits = {
  pieceLength: 5,
  eventConstant: 1,
  stopShare: 0.1,
  acceleration: 12,
  meanWait: 15000,
  junctionStops: [0.33, 0.66, 1, 0.33, 0.5, 0.66, 0.05, 0.33, 0.1],
  classLimits: [30, 50, 70],
  startTolerance: 0.5,
};

export const TWISTER_TYPE = 14;

class Simulation {
  readonly source = new Twister(TWISTER_TYPE, 0);
  habits = INITIAL_HABITS;

  change(habits: Partial<Habits>): true {
    this.habits = { ...this.habits, ...habits };
    return true;
  }
}

export const simulation = service("simulation.state", () => new Simulation());

const isProbability = (p: number): boolean => p >= 0 && p <= 1;

export const settingOperators = [
  setting(
    {
      name: "sim_set_rng",
      help: "Restarts the session's generator for sim_create_trip with a type, 13 or 14, and a seed.",
      example: ["sim_set_rng(14, 0)", "TRUE"],
      args: [int, int],
    },
    (context) => (type, seed) => context.use(simulation).source.restart(type, seed),
  ),
  setting(
    {
      name: "sim_set_event_params",
      help:
        "Sets for sim_create_trip: the metres in a piece of street, the number that gives the chance of an event on a " +
        "piece when divided by the speed limit, the share of events that are stops, and the km/h gained per piece. " +
        "FALSE if one is out of range.",
      example: ["sim_set_event_params(5.0, 1.0, 0.1, 12.0)", "TRUE"],
      args: Array(4).fill(real),
    },
    (context) => (pieceLength, eventConstant, stopShare, acceleration) =>
      pieceLength > 0 &&
      eventConstant >= 0 &&
      isProbability(stopShare) &&
      acceleration > 0 &&
      context.use(simulation).change({ pieceLength, eventConstant, stopShare, acceleration }),
  ),
  setting(
    {
      name: "sim_set_dest_params",
      help:
        "Sets for sim_create_trip: the mean wait, nine chances of stopping at a junction (from side street, main street " +
        "and freeway to each of these), the highest speed limits of the three, and how far from a line a trip may " +
        "start. FALSE if one is out of range. As in SECONDO, the wait is divided by 86,400,000 to give milliseconds.",
      example: [
        "sim_set_dest_params(15000.0, 2.0, 0.6, 1.0, 0.3, 0.5, 0.6, 0.1, 0.3, 0.1, 30.0, 50.0, 70.0, 0.5)",
        "FALSE",
      ],
      args: Array(14).fill(real),
    },
    (context) =>
      (wait, ...rest) => {
        const [junctionStops, classLimits, startTolerance] = [rest.slice(0, 9), rest.slice(9, 12), rest[12]];
        return (
          Number.isFinite(wait) &&
          junctionStops.every(isProbability) &&
          [...classLimits, startTolerance].every((value) => value >= 0) &&
          // All published BerlinMOD data was made with this division, which lets waits round to nothing.
          context.use(simulation).change({ meanWait: wait / DAY, junctionStops, classLimits, startTolerance })
        );
      },
  ),
  setting(
    {
      name: "sim_print_params",
      help: "Prints the settings of sim_create_trip.",
      example: ["sim_print_params()", "TRUE"],
      args: [],
    },
    (context) => () => {
      const { source, habits } = context.use(simulation);
      const lines = [
        `Generator: type ${source.type}, seed ${source.seed}`,
        `Length of a piece: ${habits.pieceLength} m`,
        `Event constant: ${habits.eventConstant}`,
        `Share of stops: ${habits.stopShare}`,
        `Acceleration: ${habits.acceleration} km/h per piece`,
        `Mean wait: ${habits.meanWait} ms`,
        `Chances of stopping at junctions: ${habits.junctionStops.join(", ")}`,
        `Highest speed limits: ${habits.classLimits.join(", ")} km/h`,
        `Start tolerance: ${habits.startTolerance} m`,
      ];
      for (const line of lines) context.console.print(line);
      return true;
    },
  ),
];
