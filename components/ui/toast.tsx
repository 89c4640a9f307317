"use client";

import { CircleAlert, CircleCheck, X } from "lucide-react";
import { Toast } from "radix-ui";
import { type ReactNode, useEffect, useState } from "react";
import { Button } from "./button";

type Message = { id: number; failed: boolean; text: string };

let lastId = 0;
let listener: ((message: Message) => void) | undefined;

export const toast = {
  success: (text: string): void => listener?.({ id: ++lastId, failed: false, text }),
  error: (text: string): void => listener?.({ id: ++lastId, failed: true, text }),
};

export function Toaster(): ReactNode {
  const [messages, setMessages] = useState<Message[]>([]);
  useEffect(() => {
    listener = (message) => setMessages((shown) => [...shown.slice(-2), message]);
  }, []);

  return (
    <Toast.Provider>
      {messages.map(({ id, failed, text }) => (
        <Toast.Root
          key={id}
          duration={failed ? 10_000 : 4000}
          onOpenChange={() => setMessages((shown) => shown.filter((message) => message.id !== id))}
          className="pointer-events-auto flex items-center gap-2 rounded-lg border bg-raised py-1.5 pr-1.5 pl-3 shadow-pop motion-safe:animate-appear"
        >
          {failed ? (
            <CircleAlert className="size-4 shrink-0 text-danger" />
          ) : (
            <CircleCheck className="size-4 shrink-0 text-success" />
          )}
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
