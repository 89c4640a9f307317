/** `{ ...base, ...more }` for the path of every call. Node 20 takes ten times as long over the spread. */
export function extend<Base extends object, More extends object>(
  base: Base,
  more: More,
): Omit<Base, keyof More> & More {
  return Object.assign({}, base, more);
}
