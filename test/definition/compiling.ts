import { DEFAULT_LIMITS } from "../../src/core/limits.js";
import { compileDefinition } from "../../src/definition/index.js";
import { counterFor } from "../../src/tokens/counter.js";

export const compile = (input, limits = {}) =>
  compileDefinition(input, { limits: { ...DEFAULT_LIMITS, ...limits }, count: counterFor().count });

/** The messages of a refused definition, by path. Empty where it is accepted. */
export async function faultsOf(input, limits = {}) {
  try {
    await compile(input, limits);
    return {};
  } catch (error) {
    if (error.defect !== "definition-invalid") throw error;
    const faults = {};
    for (const { path, message } of error.issues) faults[path] = `${faults[path] ?? ""} ${message}`.trim();
    return faults;
  }
}

/** The identity and tenancy example of the docs. */
export const AMBIENT = {
  scope: {
    type: "object",
    required: ["displayName", "plan", "workspaceId"],
    properties: {
      displayName: { type: "string" },
      plan: { enum: ["solo", "teams"] },
      workspaceId: { type: ["string", "null"] },
    },
  },
  private: ["workspaceId"],
  sections: [
    { id: "identity", text: "You are helping {{ scope.displayName }}." },
    {
      id: "tenancy",
      text: "{% if scope.workspaceId %}This chat is in a workspace on the {{ scope.plan }} plan.{% else %}This is a personal chat, outside any workspace.{% endif %}",
    },
  ],
};
