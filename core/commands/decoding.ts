import { UserError } from "../errors.ts";

/** Decodes the pieces of one input in turn; call it without bytes at the end. */
export function strictDecoder(inputName: string, encoding: string): (bytes?: Uint8Array) => string {
  const decoder = new TextDecoder(encoding, { fatal: true });
  return (bytes) => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch (cause) {
      throw new UserError(`${inputName} is not ${decoder.encoding} text: name its encoding with --encoding`, {
        hint: "files written by SECONDO often need --encoding latin1",
        cause,
      });
    }
  };
}
