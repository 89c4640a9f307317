/** Looks at JSON as text, because parsing what is past a limit could exhaust the stack or the heap. */

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [...'"\\,[]{}'].map((char) =>
  char.charCodeAt(0),
);

/** The position after the string whose opening quote is at `start`. */
function endOfString(text: string, start: number): number {
  for (let at = start + 1; at < text.length; at++) {
    const char = text.charCodeAt(at);
    if (char === QUOTE) return at + 1;
    if (char === BACKSLASH) at++;
  }
  return text.length;
}

export type JsonLimits = { readonly nesting: number; readonly values: number };

/** The first limit that the text is past, if any. */
export function excessOf(text: string, limits: JsonLimits): keyof JsonLimits | null {
  let depth = 0;
  let values = 1;
  for (let at = 0; at < text.length; at++) {
    const char = text.charCodeAt(at);
    if (char === QUOTE) at = endOfString(text, at) - 1;
    else if (char === CLOSE_OBJECT || char === CLOSE_LIST) depth--;
    else if (char === COMMA || char === OPEN_OBJECT || char === OPEN_LIST) {
      if (char !== COMMA && ++depth > limits.nesting) return "nesting";
      if (++values > limits.values) return "values";
    }
  }
  return null;
}

/** Valid JSON, with each integer of 16 digits or more made a string that starts with `prefix`. */
export function quoteLongIntegers(text: string, prefix = ""): string {
  const token = /"|-?\d[\d.eE+-]*/g;
  const parts: string[] = [];
  let copied = 0;
  for (let found = token.exec(text); found; found = token.exec(text)) {
    if (found[0] === '"') token.lastIndex = endOfString(text, found.index);
    else if (/^-?\d{16,}$/.test(found[0])) {
      parts.push(text.slice(copied, found.index), `"${prefix}${found[0]}"`);
      copied = token.lastIndex;
    }
  }
  return parts.join("") + text.slice(copied);
}
