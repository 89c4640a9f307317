import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { FirstTenant } from "@/components/sign-in/first-tenant";
import { isSignedIn } from "./api/auth/is-signed-in";

export default async function StartPage(): Promise<ReactNode> {
  if (!(await isSignedIn())) redirect("/sign-in");
  return <FirstTenant />;
}
