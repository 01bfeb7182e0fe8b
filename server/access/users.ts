import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { attempt, tryLock, UserError } from "../../core/front.ts";
import { type Verifier, verifierOf } from "./scram.ts";

export interface User {
  readonly name: string;
  readonly readOnly: boolean;
  readonly verifier: Verifier;
}

/** The user whose password `TERZO_PASSWORD` gives. */
export const OWNER = "terzo";

const FORMAT_VERSION = 1;
const key = v.pipe(v.string(), v.regex(/^[\w+/]{43}=$/));
const verifier = v.object({ iterations: v.number(), salt: v.string(), storedKey: key, serverKey: key });
const fileShape = v.object({
  version: v.literal(FORMAT_VERSION),
  users: v.array(v.object({ name: v.string(), readOnly: v.boolean(), verifier })),
});

/** Who may log in to a home. The file is read anew each time, so a running server sees every change. */
export class Users {
  readonly #path: string;
  readonly #owner: User[];

  constructor(
    private readonly home: string,
    ownersPassword?: string,
  ) {
    this.#path = join(home, "users.json");
    this.#owner = ownersPassword ? [{ name: OWNER, readOnly: false, verifier: verifierOf(ownersPassword) }] : [];
  }

  all(): User[] {
    const stored = this.#stored().filter(({ name }) => !this.#owner.some((owner) => owner.name === name));
    return [...this.#owner, ...stored];
  }

  checkNew(name: string): void {
    if (!/^[\p{L}\p{N}_][\p{L}\p{N}_.@-]*$/u.test(name) || Buffer.byteLength(name) > 63)
      throw new UserError(
        "a user's name has up to 63 letters, digits or _ . @ -, and begins with none of the last three",
      );
    if (this.#stored().some((user) => user.name === name))
      throw new UserError(`the user ${name} exists already`, { hint: "to change a user, remove and add it again" });
  }

  add(name: string, password: string, readOnly: boolean): void {
    if (password === "") throw new UserError("the password is empty");
    this.#change((users) => {
      this.checkNew(name);
      return [...users, { name, readOnly, verifier: verifierOf(password) }];
    });
  }

  remove(name: string): void {
    this.#change((users) => {
      if (!users.some((user) => user.name === name)) throw new UserError(`there is no user ${name}`);
      return users.filter((user) => user.name !== name);
    });
  }

  #stored(): User[] {
    const path = this.#path;
    if (!existsSync(path)) return [];
    const text = attempt(`read ${path}`, () => readFileSync(path, "utf8"));
    const { success, output } = v.safeParse(v.pipe(v.string(), v.parseJson(), fileShape), text);
    if (success) return output.users;
    throw new UserError(`${path} is damaged, or was written by a later version of Terzo`);
  }

  #change(changed: (users: User[]) => User[]): void {
    const [path, locks] = [this.#path, join(this.home, "locks")];
    attempt(`write ${path}`, () => {
      mkdirSync(locks, { recursive: true });
      const unlock = tryLock(join(locks, "users.lock"), "exclusive");
      if (!unlock) throw new UserError("another process is changing the users", { hint: "try again" });
      try {
        const text = JSON.stringify({ version: FORMAT_VERSION, users: changed(this.#stored()) }, undefined, 2);
        writeFileSync(`${path}-draft`, `${text}\n`, { mode: 0o600, flush: true });
        renameSync(`${path}-draft`, path);
      } finally {
        unlock();
      }
    });
  }
}
