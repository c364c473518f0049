import { isRecord } from "../../syntax/formats/record.ts";
import { parseYaml } from "../../syntax/formats/yaml.ts";
import { hole } from "../unknown.ts";
import { firstOf, settingsIn } from "./targets.ts";
import type { Tool, ToolCall } from "./tool.ts";

const textOf = (value: unknown): string | undefined => (typeof value === "string" && value) || undefined;

/** The namespace of each resource in the files that kubectl is given. Undefined for one that names none. */
function namespacesInManifests(call: ToolCall): (string | undefined)[] {
  const texts = [
    ...call.options.values("--filename").map((file) => (file === "-" ? call.stdin.text() : settingsIn(call, file))),
    ...call.options.values("--kustomize").map((folder) => settingsIn(call, `${folder}/kustomization.yaml`)),
  ];
  return texts
    .flatMap((text) => text?.split(/^---.*/m).filter((part) => /^[^#\n]*\w/m.test(part)) ?? [""])
    .map((part) => Object(Object(parseYaml(part)).value))
    .map((resource) => textOf(resource.metadata?.namespace ?? resource.namespace));
}

/** The context, its cluster and the namespace. Of several files in KUBECONFIG, the first to set a value wins. */
const inKubeconfig =
  (contextSources = "--context", namespaceSources = "-n") =>
  (call: ToolCall): (string | undefined)[] => {
    const files = firstOf(call, "--kubeconfig $KUBECONFIG =~/.kube/config")?.split(":") ?? [];
    const configs = files.map((file) => Object(parseYaml(settingsIn(call, file) ?? "")).value).filter(isRecord);
    const entry = (kind: string, name: string | undefined): Record<string, unknown> =>
      Object(
        configs
          .flatMap((config) => [config[`${kind}s`]].flat())
          .filter(isRecord)
          .find((item) => item.name === name)?.[kind],
      );
    const name =
      firstOf(call, `${contextSources} @kube-context`) ??
      configs.map((config) => textOf(config["current-context"])).find(Boolean);
    const context = entry("context", name);
    const cluster = firstOf(call, "--cluster") ?? textOf(context.cluster);
    const server = firstOf(call, "--server") ?? textOf(entry("cluster", cluster).server);
    const namespace = call.options.has("--all-namespaces")
      ? undefined
      : (firstOf(call, `${namespaceSources} @kube-namespace`) ?? textOf(context.namespace));
    // A tunnel to a real cluster also listens on this machine, so that address says nothing.
    const address = /\/\/(localhost|127\.|0\.0\.0\.0)/.test(server ?? "") && name ? undefined : server;
    const written = call.options.has("-n") ? [] : namespacesInManifests(call);
    const namespaces = written.length > 0 ? written.map((own) => own ?? namespace) : [namespace];
    return [name ?? address ?? hole("the current context"), cluster, address, ...namespaces];
  };

const KUBE = "-n,--namespace= --context,--kube-context= --kubeconfig= -A,--all-namespaces";
const SECRETS = "secret|secrets|secret/*|secrets/*|secret,*|secrets,*|*,secret|*,secrets";

export function clusterTools(): readonly Tool[] {
  const base = { on: "cluster", options: KUBE, moreTargets: inKubeconfig() } as const;
  return [
    {
      ...base,
      names: "kubectl oc kubecolor k3s microk8s",
      prefixes: "kubectl",
      options: `${KUBE} --cluster= -s,--server= --user= --token= --as= --request-timeout= -v= -f,--filename= -k,--kustomize=
        -o,--output= -l,--selector= -c,--container= -p,--patch= --template= --image= --field-selector=`,
      verbAt: [0, 0],
      local: "config|kustomize|plugin|krew|options|kuberc|ctx|ns|project, * --local",
      read: `api-resources|api-versions|cluster-info|port-forward|proxy|exec|rsh|attach|version|tree|neat, auth can-i|whoami,
        rollout status|history, apply view-last-applied, cp *:*`,
      secret: `get ${SECRETS} -o=yaml|json|*.data*|*template*, get ${SECRETS} --template, config view --raw|--flatten,
        create token, view-secret, whoami -t|--show-token`,
      destroy: "replace|apply --force, apply --prune, delete-project",
      change: "apply --force --server-side",
      selects: {
        "config use-context|use": "kube-context",
        ctx: "kube-context",
        "ns|project": "kube-namespace",
        "config set-context --current -n": "kube-namespace",
      },
      enters({ operands, options }) {
        const command = options.operands.slice(options.dashes ?? 2);
        if (!/^(exec|rsh|run|debug)$/.test(operands[0] ?? "") || command.length === 0) return undefined;
        return { command, isFresh: operands[0] === "run" };
      },
    },
    { ...base, names: "kubectx", otherwise: "local", selects: { "..": "kube-context" } },
    { ...base, names: "kubens", otherwise: "local", selects: { "..": "kube-namespace" } },
    {
      ...base,
      names: "helm",
      options: `${KUBE} -f,--values= --set= --set-string= --version= -o,--output= --timeout= --repo= --kube-apiserver,--server=`,
      verbAt: [0, 0],
      local:
        "template|lint|package|create|dependency|dep|repo|search|show|inspect|pull|fetch|plugin|env|registry|verify|unittest",
      read: "hist",
      destroy: "un",
      judge: ({ operands }) =>
        /^(cm-)?push$/.test(operands[0] ?? "") ? { on: "registry", does: "publish", words: "push" } : undefined,
      moreTargets: inKubeconfig("--context $HELM_KUBECONTEXT", "-n $HELM_NAMESPACE"),
    },
    {
      ...base,
      names: "helmfile",
      options: `${KUBE} -e,--environment= -f,--file= -l,--selector=`,
      local: "template|lint|build|deps|repos|fetch|write-values",
      targets: ["-e $HELMFILE_ENVIRONMENT"],
    },
    { ...base, names: "kustomize kubeconform kubeval kube-linter kubeseal", otherwise: "local" },
    { ...base, names: "k9s stern kubetail popeye", otherwise: "read" },
    { ...base, names: "flux", local: "build|envsubst, create --export", read: "tree|trace" },
    {
      ...base,
      names: "skaffold tilt devspace garden",
      local: "build|render|fix|diagnose|schema|config",
      change: "dev",
      destroy: "down",
    },
    {
      ...base,
      names: "istioctl linkerd cilium",
      local: "manifest|profile|kube-inject|inject",
      read: "analyze|proxy-status|proxy-config|pc|viz|dashboard",
    },
    { ...base, names: "velero argo kn tkn kapp k0s kubeadm", read: "lint", destroy: "reset" },
    {
      names: "argocd",
      on: "cluster",
      options: "--server=",
      local: "context",
      read: "app manifests|resources",
      secret: "admin initial-password, account generate-token",
      destroy: "app sync --prune",
      targets: ["host --server $ARGOCD_SERVER ~/.config/argocd/config:current-context"],
    },
    {
      names: "eksctl kops",
      on: "cluster",
      options: "--cluster= --name= -p,--profile= -r,--region= -f=",
      local: "utils write-kubeconfig",
      targets: ["--cluster --name $KOPS_CLUSTER_NAME", "-p $AWS_PROFILE"],
    },
    {
      names: "talosctl",
      on: "cluster",
      options: "-n,--nodes= --context=",
      local: "gen|config",
      read: "health|dmesg",
      destroy: "reset",
      targets: ["--context ~/.talos/config:context", "host -n"],
    },
    {
      names: "nomad consul",
      on: "cluster",
      unbundled: true,
      local: "fmt|agent",
      read: "members|catalog, * status",
      destroy: ".. stop -purge",
      targets: ["-address $NOMAD_ADDR $CONSUL_HTTP_ADDR =//localhost", "-namespace $NOMAD_NAMESPACE"],
    },
    // These make and remove clusters in containers on this machine.
    {
      names: "kind k3d minikube",
      on: "containers",
      options: "--name= -p,--profile=",
      read: "ip|service|dashboard|docker-env",
      targets: ["host =localhost"],
    },
  ];
}
