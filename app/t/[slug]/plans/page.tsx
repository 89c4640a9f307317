import type { Metadata } from "next";
import type { ReactNode } from "react";
import { QueuePage } from "@/components/queue/queue-page";

export const metadata: Metadata = { title: "Queue" };

export default function Page(): ReactNode {
  return <QueuePage />;
}
