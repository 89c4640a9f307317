import { redirect } from "next/navigation";

export default async function TenantPage({ params }: { params: Promise<{ slug: string }> }): Promise<never> {
  redirect(`/t/${(await params).slug}/plans`);
}
