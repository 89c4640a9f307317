import { useEffect, useEffectEvent } from "react";

const OWN_KEYS = "input:not([type=checkbox]), textarea, select, [contenteditable], [role=dialog], [role=menu]";
const PRESSABLE = "a, button, summary";
/** Holding any other key acts once, or a held "a" would approve one Plan after another. */
const REPEATING = ["j", "k"];

/** Single-key shortcuts, by `KeyboardEvent.key`. They rest while the reader types, or is in a dialog or a menu. */
export function useKeys(handlers: Readonly<Record<string, (() => void) | undefined>>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent): void => {
    const { key, target } = event;
    const handler = handlers[key];
    if (!handler || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.repeat && !REPEATING.includes(key)) return;
    if (target instanceof Element && (target.closest(OWN_KEYS) || (key === "Enter" && target.closest(PRESSABLE))))
      return;
    event.preventDefault();
    handler();
  });
  useEffect(() => {
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);
}
