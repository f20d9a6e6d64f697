import { PageQuery } from "../../schemas/common.js";
import {
  MemoryEntry,
  MemoryPage,
  MemoryParams,
  MemoryRequest,
  SubjectParams,
} from "../../schemas/subject.js";
import { addMemory, deleteMemory, editMemory, listMemory } from "../../src/runtime/subjects/memory.js";
import { callOf, NoContent, type Routes } from "../route.js";

const tags = ["Subjects"];
const OLD_WINDOWS = "Recorded windows keep the old text until they are erased or expire.";

export const memoryRoutes: Routes = async (app, { runtime }) => {
  app.get(
    "/apps/:app/subjects/:subject/memory",
    {
      config: { access: "any", defects: ["not-found"] },
      schema: {
        operationId: "listMemory",
        tags,
        summary: "List memory",
        description: "The subject's long-term memory, oldest first. Empty for a subject that has none.",
        params: SubjectParams,
        querystring: PageQuery,
        response: { 200: MemoryPage },
      },
    },
    (request) => listMemory(runtime, request.params, request.query, callOf(request)),
  );

  app.post(
    "/apps/:app/subjects/:subject/memory",
    {
      config: {
        access: "run",
        idempotent: true,
        defects: ["not-found", "conflict"],
        example: { text: "Ada is vegetarian.", pinned: true },
      },
      schema: {
        operationId: "addMemory",
        tags,
        summary: "Add a memory entry",
        description: "Later turns that name this subject draw on it for their `memory` section.",
        params: SubjectParams,
        body: MemoryRequest,
        response: { 201: MemoryEntry },
      },
    },
    async (request, reply) => {
      const entry = await addMemory(runtime, request.params, request.body, callOf(request));
      return reply.code(201).send(entry);
    },
  );

  app.put(
    "/apps/:app/subjects/:subject/memory/:id",
    {
      config: { access: "run", defects: ["not-found"], example: { text: "Ada is vegan." } },
      schema: {
        operationId: "editMemory",
        tags,
        summary: "Edit a memory entry",
        description: `It keeps its id and its place. ${OLD_WINDOWS}`,
        params: MemoryParams,
        body: MemoryRequest,
        response: { 200: MemoryEntry },
      },
    },
    (request) => editMemory(runtime, request.params, request.body, callOf(request)),
  );

  app.delete(
    "/apps/:app/subjects/:subject/memory/:id",
    {
      config: { access: "run", defects: ["not-found"] },
      schema: {
        operationId: "deleteMemory",
        tags,
        summary: "Delete a memory entry",
        description: `No later turn sees it. ${OLD_WINDOWS}`,
        params: MemoryParams,
        response: { 204: NoContent },
      },
    },
    async (request, reply) => {
      await deleteMemory(runtime, request.params, callOf(request));
      return reply.code(204).send(undefined);
    },
  );
};
