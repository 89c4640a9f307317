import type { Metadata } from "next";
import type { ReactNode } from "react";
import { CustomersPage } from "@/components/customers/customers-page";

export const metadata: Metadata = { title: "Customers" };

export default function Page(): ReactNode {
  return <CustomersPage />;
}
