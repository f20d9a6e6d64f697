import { z } from "zod";
import { JsonObject, Name, pageOf, Time, Warning } from "./common.js";

export const AppParams = z.object({ app: Name });
export const LabelParams = AppParams.extend({ label: Name });
export const SkillParams = AppParams.extend({ name: Name });

export const VersionQuery = z.strictObject({
  version: Name.optional().describe("A label or a version. `live` unless given."),
});

export const RegisterQuery = z.strictObject({
  label: Name.optional().describe("The label to point at this version. `live` unless given."),
});

const Labels = z.record(z.string(), z.string()).describe("The version that each of the app's labels names.");

export const Registered = z
  .object({ app: z.string(), version: z.string(), warnings: z.array(Warning) })
  .meta({ id: "Registered", description: "A definition that was accepted." });

export const App = z
  .object({
    app: z.string(),
    version: z.string(),
    labels: Labels,
    definition: JsonObject.describe("Can be edited and registered again."),
    warnings: z.array(Warning),
    createdAt: Time.describe("When this version was first registered."),
    served: z
      .boolean()
      .optional()
      .describe("True where this server loads the app from a folder, and will again at its next start."),
  })
  .meta({ id: "App", description: "One version of an app." });

export const AppItem = z.object({ app: z.string(), labels: Labels }).meta({ id: "AppItem" });
export const AppPage = pageOf(AppItem).meta({ id: "AppPage" });

export const VersionItem = z
  .object({
    version: z.string(),
    labels: z.array(z.string()).describe("The labels that point at it."),
    createdAt: Time,
  })
  .meta({ id: "VersionItem" });
export const VersionPage = pageOf(VersionItem).meta({ id: "VersionPage" });

export const LabelRequest = z
  .strictObject({
    version: Name.describe("A version, or another label whose version to take."),
    basedOn: Name.optional().describe("A version. A conflict unless the label still points at it."),
  })
  .meta({ id: "LabelRequest" });

export const Label = z
  .object({ app: z.string(), label: z.string(), version: z.string() })
  .meta({ id: "Label" });

export const NamedSkill = z
  .object({ name: z.string(), description: z.string(), instructions: z.string(), version: z.string() })
  .meta({ id: "NamedSkill", description: "A named skill in full, and the version that it was read from." });

export type VersionQuery = z.infer<typeof VersionQuery>;
export type Registered = z.infer<typeof Registered>;
export type App = z.infer<typeof App>;
export type AppItem = z.infer<typeof AppItem>;
export type VersionItem = z.infer<typeof VersionItem>;
export type LabelRequest = z.infer<typeof LabelRequest>;
export type Label = z.infer<typeof Label>;
export type NamedSkill = z.infer<typeof NamedSkill>;
