import { signOut as endSession } from "next-auth/react";
import { toast } from "@/components/ui/toast";

export async function signOut(): Promise<void> {
  try {
    await endSession({ redirect: false });
    // A full load, so that nothing of this member stays in memory.
    location.assign("/sign-in");
  } catch {
    toast.error("The server did not answer, so you are still signed in. Try again.");
  }
}
