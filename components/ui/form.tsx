import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

type Props = Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit: (values: FormData) => void };

/** A column of fields that keeps what was typed. It is a POST so that, before scripts load, no value reaches a URL. */
export function Form({ onSubmit, className, ...props }: Props): ReactNode {
  return (
    <form
      method="post"
      className={cn("flex flex-col gap-4", className)}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(new FormData(event.currentTarget));
      }}
      {...props}
    />
  );
}
