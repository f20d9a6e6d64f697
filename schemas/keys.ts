import { z } from "zod";

export const Role = z.enum(["run", "read", "admin"]);

export const Caller = z
  .object({
    role: Role,
    app: z.string().optional().describe("The one app that the key is for. Absent where it is for all."),
    keyId: z.string().optional().describe("Absent for `MULLION_ADMIN_KEY`, and where no key is asked for."),
  })
  .meta({ id: "Caller", description: "What the key that was sent may do." });

export type Role = z.infer<typeof Role>;
export type Caller = z.infer<typeof Caller>;
