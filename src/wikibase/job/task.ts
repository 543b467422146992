import type { Subject } from "../draft/inventory.ts";

/** `kind` goes into the report as the class of the exception. */
export interface Failure {
  kind: string;
  message: string;
}

/** One entity of the input, and how far the job has got with it. */
export interface Task extends Subject {
  /** Without it, the entity is still to be created. */
  id?: string;
  /** Set once the wiki is found to differ. */
  needs?: {
    /** The entities to be created that it refers to. */
    values: Task[];
    /** The entities that must first give up a label or a sitelink that it is to have. */
    releases: Task[];
  };
  outcome?: "created" | "updated" | "unchanged";
  failure?: Failure;
  /** What the user should know of an edit that was saved. */
  remark?: string;
  start?: number;
  end?: number;
}
