"use client";

import { type ReactNode, useEffect, useState } from "react";
import { formatDuration, formatTime } from "./format";

/** The time, often enough for words such as "3 min ago". */
export function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 15_000);
    return () => clearInterval(timer);
  }, []);
  return now;
}

function inWords(ahead: number): string {
  if (Math.abs(ahead) < 60_000) return "just now";
  return ahead > 0 ? `in ${formatDuration(ahead)}` : `${formatDuration(ahead)} ago`;
}

export function RelativeTime({ time, className }: { time: string; className?: string }): ReactNode {
  return (
    <time dateTime={time} title={formatTime(time)} className={className}>
      {inWords(Date.parse(time) - useNow())}
    </time>
  );
}
