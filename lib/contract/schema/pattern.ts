import { RE2JS } from "re2js";
import { quote } from "@/lib/platform/choices";
import { Problem } from "@/lib/platform/errors";

const LONGEST_PATTERN = 1000;
/** The size of a compiled pattern, in which `x{1000}` counts a thousand. */
const MOST_STATES = 10_000;
const MOST_STATES_IN_ALL = 500_000;
/** Matching takes at most a step for each state and character. */
const MOST_STEPS = 100_000_000;

/** Matches in linear time. Throws for what cannot be matched so, such as lookahead. */
export function compilePattern(pattern: string): { states: number; test(text: string): boolean; toString(): string } {
  const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
  const states = compiled.programSize();
  return {
    states,
    test(text) {
      if (states * text.length <= MOST_STEPS) return compiled.matcher(text).find();
      throw new Problem("too_large", "A text of the input is too long to check against its pattern. Shorten it.");
    },
    // Ajv tells patterns apart by their text.
    toString: () => pattern,
  };
}

export type PatternFault = (pattern: string) => string | null;

/** Says why a pattern cannot be used. One serves a whole Contract, so that the work of compiling them all is bounded. */
export function patternChecker(): PatternFault {
  const known = new Map<string, string | null>();
  let room = MOST_STATES_IN_ALL;
  const faultOf: PatternFault = (pattern) => {
    if (pattern.length > LONGEST_PATTERN) return `Shorten it to ${LONGEST_PATTERN} characters.`;
    // Reading a character costs more than making a state.
    room -= 5 * pattern.length;
    if (room < 0) return "The patterns of this Contract are too large together. Use fewer or simpler ones.";
    try {
      const { states } = compilePattern(pattern);
      room -= states;
      return states > MOST_STATES ? "This pattern repeats too much. Use maxLength instead of large counts." : null;
    } catch (error) {
      const cure = "Write it in RE2 syntax, which has no lookaround and no backreferences.";
      return `The pattern ${quote(pattern)} cannot be used (${(error as Error).message}). ${cure}`;
    }
  };
  return (pattern) => {
    if (!known.has(pattern)) known.set(pattern, faultOf(pattern));
    return known.get(pattern) ?? null;
  };
}
