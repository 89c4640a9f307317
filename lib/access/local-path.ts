const HERE = "http://console.invalid";

/** Where to go after signing in. Anything that a browser would read as another site gives the start page. */
export function localPath(asked: unknown): string {
  if (typeof asked !== "string" || !URL.canParse(asked, HERE)) return "/";
  const url = new URL(asked, HERE);
  return url.origin === HERE && !url.pathname.startsWith("//") ? url.pathname + url.search : "/";
}
