/** Mocks of the comment APIs of GitHub and GitLab on loopback, as their documentation describes them. */
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface Author {
  id: number;
  login: string;
}

export interface Comment {
  id: number;
  body: string;
  by: Author;
}

export interface Answer {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
}

export const TOKEN = "made-up-token";
/** Whom the token speaks for. */
export const BOT: Author = { id: 41, login: "github-actions[bot]" };
export const STRANGER: Author = { id: 99, login: "someone" };

const PLACES = {
  github: {
    list: "/repos/acme/infra/issues/7/comments",
    edit: "PATCH /repos/acme/infra/issues/comments",
    longest: 65_536,
  },
  gitlab: {
    list: "/projects/12/merge_requests/7/notes",
    edit: "PUT /projects/12/merge_requests/7/notes",
    longest: 1_000_000,
  },
};

export class MockForge {
  comments: Comment[] = [];
  /** The method and path of each request. */
  requests: string[] = [];
  isReadOnly = false;
  /** Answers a request before the API does. */
  interfere: (route: string) => Answer | undefined = () => undefined;
  readonly #service: keyof typeof PLACES;
  readonly #server = createServer(async (request, response) => {
    const { status, body, headers } = await this.#answer(request);
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body ?? {}));
  });

  private constructor(service: keyof typeof PLACES) {
    this.#service = service;
  }

  static async start(service: keyof typeof PLACES): Promise<MockForge> {
    const forge = new MockForge(service);
    await new Promise<void>((listening) => forge.#server.listen(0, "127.0.0.1", listening).unref());
    return forge;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** The text of the last comment. */
  get latest(): string {
    return this.comments.at(-1)?.body ?? "";
  }

  /** What the service's own CI sets in a job for request 7. */
  get variables(): Record<string, string> {
    if (this.#service === "gitlab") {
      const project = { CI_PROJECT_ID: "12", CI_PROJECT_URL: "https://gitlab.example/acme/infra" };
      return { ...project, CI_API_V4_URL: this.url, CI_MERGE_REQUEST_IID: "7", GITLAB_TOKEN: TOKEN };
    }
    const repository = { GITHUB_REPOSITORY: "acme/infra", GITHUB_SERVER_URL: "https://github.example" };
    return { ...repository, GITHUB_API_URL: this.url, GITHUB_REF: "refs/pull/7/merge", GITHUB_TOKEN: TOKEN };
  }

  add(body: string, by: Author): Comment {
    const comment = { id: this.comments.length + 1, body, by };
    this.comments.push(comment);
    return comment;
  }

  async #answer(request: IncomingMessage): Promise<Answer> {
    const url = new URL(request.url ?? "", this.url);
    const route = `${request.method} ${url.pathname}`;
    const { list, edit } = PLACES[this.#service];
    this.requests.push(route);
    const interference = this.interfere(route);
    if (interference) return interference;
    if (request.headers.authorization?.split(" ")[1] !== TOKEN) return refusal(401, "Bad credentials");
    if (route === "GET /user") return this.#service === "gitlab" ? { status: 200, body: { id: BOT.id } } : NOT_FOR_APPS;
    if (route === "POST /graphql") return { status: 200, body: { data: { viewer: { login: BOT.login } } } };
    if (route === "GET /repos/acme/infra/pulls/7") return { status: 200, body: { base: { ref: "main" } } };
    if (route === `GET ${list}`) return this.#page(url.searchParams);
    const edited = this.comments.find(({ id }) => route === `${edit}/${id}`);
    if (!edited && route !== `POST ${list}`) return refusal(404, "Not Found");
    return this.#write(edited, ((await json(request)) as Comment).body);
  }

  #page(query: URLSearchParams): Answer {
    const [page, size] = [Number(query.get("page") ?? 1), Math.min(100, Number(query.get("per_page") ?? 20))];
    const ordered = this.#service === "gitlab" ? this.comments.toReversed() : this.comments;
    return { status: 200, body: ordered.slice((page - 1) * size, page * size).map((each) => this.#shown(each)) };
  }

  #write(edited: Comment | undefined, body: string): Answer {
    if (this.isReadOnly) return NOT_FOR_APPS;
    if ([...body].length > PLACES[this.#service].longest) return refusal(422, "Body is too long");
    const comment = edited ? Object.assign(edited, { body }) : this.add(body, BOT);
    return { status: edited ? 200 : 201, body: this.#shown(comment) };
  }

  #shown({ id, body, by }: Comment): object {
    if (this.#service === "gitlab") return { id, body, author: { id: by.id, username: by.login } };
    return { id, body, user: by, html_url: `${this.url}/comment/${id}` };
  }
}

function refusal(status: number, message: string): Answer {
  return { status, body: { message } };
}

const NOT_FOR_APPS = refusal(403, "Resource not accessible by integration");
