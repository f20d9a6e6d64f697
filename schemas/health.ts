import { z } from "zod";

export const Health = z.object({ status: z.string().describe("`ok`.") }).meta({ id: "Health" });
