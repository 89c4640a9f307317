"use client";

import { CircleAlert, CircleCheck, TriangleAlert, X } from "lucide-react";
import { Toast } from "radix-ui";
import { type ReactNode, useEffect, useState } from "react";
import { Button } from "./button";

const ICONS = {
  success: <CircleCheck className="size-4 shrink-0 text-success" />,
  warning: <TriangleAlert className="size-4 shrink-0 text-warning" />,
  error: <CircleAlert className="size-4 shrink-0 text-danger" />,
};

type Message = { id: number; tone: keyof typeof ICONS; text: string };

let lastId = 0;
let listener: ((message: Message) => void) | undefined;

export const toast = {
  success: (text: string): void => listener?.({ id: ++lastId, tone: "success", text }),
  warning: (text: string): void => listener?.({ id: ++lastId, tone: "warning", text }),
  error: (text: string): void => listener?.({ id: ++lastId, tone: "error", text }),
};

export function Toaster(): ReactNode {
  const [messages, setMessages] = useState<Message[]>([]);
  useEffect(() => {
    listener = (message) => setMessages((shown) => [...shown.slice(-2), message]);
  }, []);

  return (
    <Toast.Provider>
      {messages.map(({ id, tone, text }) => (
        <Toast.Root
          key={id}
          duration={tone === "success" ? 4000 : 10_000}
          onOpenChange={() => setMessages((shown) => shown.filter((message) => message.id !== id))}
          className="pointer-events-auto flex items-center gap-2 rounded-lg border bg-raised py-1.5 pr-1.5 pl-3 shadow-pop motion-safe:animate-appear"
        >
          {ICONS[tone]}
          <Toast.Description className="wrap-anywhere flex-1">{text}</Toast.Description>
          <Toast.Close asChild>
            <Button variant="ghost" size="icon" aria-label="Dismiss">
              <X />
            </Button>
          </Toast.Close>
        </Toast.Root>
      ))}
      <Toast.Viewport className="pointer-events-none fixed top-3 right-3 z-50 flex w-88 max-w-[calc(100vw-1.5rem)] flex-col gap-2 outline-none" />
    </Toast.Provider>
  );
}
