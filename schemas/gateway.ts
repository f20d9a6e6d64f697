import { z } from "zod";
import { JsonObject, Name } from "./common.js";

export const GatewayHeaders = z.strictObject({
  "mullion-scope": JsonObject.optional(),
  "mullion-subject": Name.optional(),
  "mullion-session": Name.optional(),
  "mullion-tags": z.record(Name, z.string()).optional(),
  "mullion-version": Name.optional(),
  "mullion-history": z.enum(["held", "stored"]).optional(),
});

export const GatewayPath = z.object({ app: Name, agent: Name });

export const GeminiPath = GatewayPath.extend({
  call: Name.describe("`{model}:generateContent` or `{model}:streamGenerateContent`."),
});

export const ProviderBody = JsonObject.describe("In the provider's own format.");
