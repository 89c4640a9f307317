/** Whether `text` fits `pattern`, in which `*` matches any characters. It never backtracks. */
export function matches(pattern: string, text: string): boolean {
  if (!pattern.includes("*")) return text === pattern;
  const rest = pattern.split("*");
  const [first = "", last = ""] = [rest.shift(), rest.pop()];
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const part of rest) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.length - at >= last.length && text.endsWith(last);
}

export function matchesAny(patterns: readonly string[], text: string): boolean {
  return patterns.some((pattern) => matches(pattern, text));
}
