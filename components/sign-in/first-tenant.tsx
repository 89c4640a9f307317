"use client";

import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { Button } from "@/components/ui/button";
import { StandalonePage } from "@/components/ui/standalone-page";
import { signOut } from "./sign-out";

/** Goes on to the queue of the member's first tenant. */
export function FirstTenant(): ReactNode {
  const { data: me, error } = useMe();
  if (me?.tenants[0]) redirect(`/t/${me.tenants[0].slug}/plans`);
  if (!me && !error) return null;
  return (
    <StandalonePage
      title={me ? "You are in no tenant" : "The console could not be loaded"}
      description={me ? `Ask an owner to invite ${me.email}.` : error?.message}
    >
      <Button onClick={signOut}>Sign out</Button>
    </StandalonePage>
  );
}
