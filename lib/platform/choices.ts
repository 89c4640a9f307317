import { closest, distance } from "fastest-levenshtein";

const MOST_LISTED = 30;
const LONGEST_QUOTED = 80;

/** A caller's own text, cut to a length that suits an error message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTED ? `${text.slice(0, LONGEST_QUOTED)}…` : text);
}

/** Asks whether the nearest choice was meant. Empty if none is near. */
export function suggestChoice(given: string, choices: readonly string[]): string {
  if (choices.length === 0) return "";
  const wanted = given.slice(0, LONGEST_QUOTED).toLowerCase();
  const lowered = choices.map((choice) => choice.toLowerCase());
  const nearest = lowered.find((choice) => choice.endsWith(`.${wanted}`)) ?? closest(wanted, lowered);
  const isNear = nearest.endsWith(`.${wanted}`) || distance(wanted, nearest) <= Math.max(2, nearest.length / 3);
  return isNear ? `Did you mean "${choices[lowered.indexOf(nearest)]}"?` : "";
}

/** The sentences that follow "Unknown …": the nearest match, if one is near, and the valid choices. */
export function adviseChoices(given: string, choices: readonly string[]): string {
  if (choices.length === 0) return "There are none to choose from.";
  const more = choices.length > MOST_LISTED ? ` and ${choices.length - MOST_LISTED} more` : "";
  const valid = `Valid choices: ${choices.slice(0, MOST_LISTED).join(", ")}${more}.`;
  return `${suggestChoice(given, choices)} ${valid}`.trimStart();
}
