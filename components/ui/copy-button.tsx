"use client";

import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "./button";
import { toast } from "./toast";

type Props = { text: string; label?: string; className?: string };

export function CopyButton({ text, label = "Copy", className }: Props): ReactNode {
  const [copied, setCopied] = useState(false);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      setTimeout(() => setCopied(false), 1500);
    } catch {
      toast.error("The browser did not allow copying. Select the text and copy it.");
    }
  }

  return (
    <Button variant="ghost" size="icon" aria-label={copied ? "Copied" : label} className={className} onClick={copy}>
      {copied ? <Check className="text-success" /> : <Copy />}
    </Button>
  );
}
