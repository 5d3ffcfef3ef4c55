{{- /* Written by helm finalizer-guard inject (format=1 checksum=cba2a55e2fef6e91) */ -}}
{{- /* The program that the hook's pod runs. It needs Node and nothing else. */ -}}
// failure
var exitCodes = {done: 0, error: 1, refused: 2, stuck: 3, interrupted: 130}
var Failure = class extends Error {
	constructor(cause, remedy, exitCode = exitCodes.error){
		super(cause)
		this.remedy = remedy
		this.exitCode = exitCode
	}
}
function messageOf(error){
	return error instanceof Error ? error.message : String(error)
}

// kube/objects
function displayName({kind, name, namespace}){
	return `${kind} ${namespace ? `${namespace}/` : ""}${name}`
}
function splitResource(resource){
	let [plural = "", ...group] = resource.split(".")
	return {plural, group: group.join(".")}
}

// text
function printable(text){
	return text.replace(/[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/gu, "\uFFFD")
}
function oneLine(text, limit = 300){
	let flat = text.replace(/\s+/g, " ").trim()
	return flat.length > limit ? `${flat.slice(0, limit)}...` : flat
}
function count(amount, noun){
	return `${amount} ${noun}${amount === 1 ? "" : "s"}`
}
function shellWord(word){
	return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`
}
function indent(line){
	return `  ${line}`
}

// collections
function unique(values){
	return [...new Set(values)]
}
function groupBy(values, keyOf){
	let groups = new Map()
	for(let value of values){
		let key = keyOf(value)
		let group = groups.get(key)
		if(group) group.push(value)
		else groups.set(key, [value])
	}
	return groups
}
async function mapParallel(values, width2, map){
	let results = []
	let errors = []
	let next = 0
	let work = async ()=>{
		while(next < values.length && errors.length === 0){
			let index = next++
			try {
				results[index] = await map(values[index], index)
			} catch(error){
				errors.push(error)
			}
		}
	}
	await Promise.all(Array.from({length: Math.min(width2, values.length)}, work))
	if(errors.length > 0) throw errors[0]
	return results
}

// kube/paths
function pathOf({apiVersion, plural}, namespace, name){
	let parts = [...apiVersion.split("/"), ...namespace ? ["namespaces", namespace] : [], plural, ...name ? [name] : []]
	return `/${apiVersion.includes("/") ? "apis" : "api"}/${parts.map(encodeURIComponent).join("/")}`
}
function endpoint(apiVersion, plural){
	return {apiVersion, plural}
}
var crds = endpoint("apiextensions.k8s.io/v1", "customresourcedefinitions")
var namespaces = endpoint("v1", "namespaces")
var configMaps = endpoint("v1", "configmaps")
var pods = endpoint("v1", "pods")
var jobs = endpoint("batch/v1", "jobs")
var subscriptions = endpoint("operators.coreos.com/v1alpha1", "subscriptions")
var csvs = endpoint(subscriptions.apiVersion, "clusterserviceversions")
var installPlans = endpoint(subscriptions.apiVersion, "installplans")
function workloads(kind){
	return endpoint("apps/v1", `${kind.toLowerCase()}s`)
}

// kube/selector
function selects(selector, labels){
	let equal = Object.entries(selector.matchLabels ?? {}).every(([key, value])=>labels[key] === String(value))
	return equal && (selector.matchExpressions ?? []).every(({key, operator, values})=>{
		let present = Object.hasOwn(labels, key)
		let listed = present && Array.isArray(values) && values.map(String).includes(labels[key])
		return {In: listed, NotIn: !listed, Exists: present, DoesNotExist: !present}[operator] === true
	})
}
function labelQuery(labels){
	return Object.entries(labels).map(([key, value])=>`${key}=${value}`).join(",")
}

// drain/diagnosis
function orExcuse(what, lines){
	return lines.catch(error=>[`could not read ${what}: ${oneLine(messageOf(error), 160)}`])
}
function explain({reason, message}){
	return oneLine([reason, message].filter(Boolean).join(": "))
}
function failingConditions(object){
	let conditions = object?.status?.conditions
	return (Array.isArray(conditions) ? conditions : []).filter(condition=>condition?.status === (/NotReady|Error|Fail|Degraded|Blocked|Stalled|Remaining/.test(String(condition?.type)) ? "True" : "False")).map(condition=>`condition ${oneLine(String(condition.type))}=${condition.status} ${explain(condition)}`.trim())
}
async function evidenceOn(client, item, path){
	let query = {fieldSelector: `involvedObject.uid=${item.uid},type=Warning`}
	let warnings = client.list(pathOf(endpoint("v1", "events"), item.namespace ?? "default"), event=>`event ${explain(event)}`, {query, once: true})
	let found = await Promise.all([orExcuse("its status", client.find(path, {once: true}).then(failingConditions)), orExcuse("its events", warnings.then(lines=>unique(lines).slice(-3)))])
	return found.flat()
}
function podTroubles(client, {namespace, podLabels, ready}){
	let troubles = ({metadata, status = {}})=>{
		let unscheduled = status.conditions?.filter(({type, status: status2})=>type === "PodScheduled" && status2 === "False") ?? []
		let containers = [...status.initContainerStatuses ?? [], ...status.containerStatuses ?? []].flatMap(({name, state, restartCount})=>{
			let trouble = state?.waiting ?? (state?.terminated?.reason === "Completed" ? void 0 : state?.terminated)
			return trouble || restartCount ? [`container ${name}: ${trouble ? explain(trouble) : "running"} (${restartCount ?? 0} restarts)`] : []
		})
		return [...unscheduled.map(explain), ...containers].map(line=>`pod ${metadata.name}: ${line}`)
	}
	let listed = client.list(pathOf(pods, namespace), troubles, {query: {labelSelector: labelQuery(podLabels)}, once: true})
	return orExcuse("its pods", listed.then(lines=>lines.length === 0 && !ready ? ["it has no pod"] : lines.flat().slice(0, 4)))
}

// kube/api-error
var ApiError = class extends Error {
	constructor(status, detail, request, retryAfterMs = 0){
		super(`${request}: ${status ? `${status} ` : ""}${detail}`)
		this.status = status
		this.detail = detail
		this.retryAfterMs = retryAfterMs
	}
	get fromWebhook(){
		return /webhook|ValidatingAdmissionPolicy/.test(this.detail)
	}
}
function hasStatus(error, ...statuses){
	return error instanceof ApiError && statuses.includes(error.status)
}
function tolerate(asking, ...statuses){
	return asking.catch(error=>hasStatus(error, ...statuses) ? void 0 : Promise.reject(error))
}

// drain/marks
var releaseName = "meta.helm.sh/release-name"
var resourcePolicy = "helm.sh/resource-policy"
function releaseMark({name, namespace}){
	return `Helm release ${namespace}/${name}`
}
function markOf(group, kind, {name, namespace, annotations = {}, labels = {}}){
	let release = {name: annotations[releaseName] ?? "", namespace: annotations["meta.helm.sh/release-namespace"] ?? ""}
	if(release.name && release.namespace) return releaseMark(release)
	let id = /^([^:]+):([^:]*):([^/]*)\/(.+)$/.exec(annotations["argocd.argoproj.io/tracking-id"] ?? "")
	if(id?.[2] === `${group}/${kind}` && id[4] === name && (!namespace || id[3] === namespace)){
		return `Argo CD application ${id[1]}`
	}
	for(let controller of ["helm", "kustomize"]){
		let owner = ["namespace", "name"].map(key=>labels[`${controller}.toolkit.fluxcd.io/${key}`])
		if(owner.every(Boolean)) return `Flux ${controller} source ${owner.join("/")}`
	}
	return void 0
}
function keepOf({annotations = {}, labels = {}}){
	if(annotations[resourcePolicy] !== void 0) return resourcePolicy
	if(/(^|,)\s*Delete=false\s*(,|$)/i.test(annotations["argocd.argoproj.io/sync-options"] ?? "")) return "Delete=false"
	let prune = "kustomize.toolkit.fluxcd.io/prune"
	return annotations[prune] === "disabled" || labels[prune] === "disabled" ? "prune: disabled" : void 0
}
function fateOf(mark, ourMark, metadata){
	if(mark !== ourMark) return "stays"
	let keep = keepOf(metadata)
	if(!keep) return "goes"
	if(!mark.startsWith("Helm")) return "stays"
	let deployedWithIt = metadata.managedFields?.some(({manager, fieldsV1})=>{
		let fields = fieldsV1?.["f:metadata"]?.["f:annotations"] ?? {}
		return !manager?.startsWith("kubectl") && `f:${resourcePolicy}` in fields && `f:${releaseName}` in fields
	})
	return deployedWithIt ? "stays" : "maybe"
}

// drain/watch-scope
var watchVariable = /(^|_)WATCH(ED|ING)?_?NAMESPACES?$|^NAMESPACES?_TO_WATCH$/
var watchFlag = /^--?(?:[a-z.]+\.)?(?:watch(?:ed)?[-_]?(?:single-)?namespaces?|namespaces(?:-to-watch)?)(?:=(.*))?$/i
function watchedNamespaces(template, own){
	for(let container of template?.spec?.containers ?? []){
		let variables = variablesOf(container, template, own)
		let words = [...container.command ?? [], ...container.args ?? []].map(String)
		let fromFlags = words.flatMap((word, index)=>{
			let flag = watchFlag.exec(word)
			if(word === "--watch-all-namespaces=false") return [own]
			return flag ? [flag[1] ?? words[index + 1] ?? ""] : []
		})
		let fromVariables = [...variables].filter(([name])=>watchVariable.test(name) && !/IGNORE|EXCLUDE/.test(name))
		let names = [...fromFlags, ...fromVariables.map(([, value])=>value)].flatMap(value=>value.replace(/\$\((\w+)\)/g, (_, name)=>variables.get(name) ?? "*").split(",")).map(name=>name.trim().replace(/^"|"$/g, "")).filter(Boolean)
		if(names.length > 0) return names.every(name=>/^[a-z0-9][-a-z0-9]*$/.test(name)) ? names : void 0
	}
	return void 0
}
function variablesOf(container, template, own){
	return new Map((container.env ?? []).map(({name, value, valueFrom})=>{
		let path = valueFrom?.fieldRef?.fieldPath ?? ""
		let annotation = /^metadata\.annotations\['(.+)'\]$/.exec(path)?.[1] ?? ""
		let field = path === "metadata.namespace" ? own : template?.metadata?.annotations?.[annotation]
		return [name, String(value ?? field ?? "")]
	}))
}

// drain/operators
function toOperator(planned, {metadata, spec, status}){
	let namespace = metadata.namespace ?? planned.namespace
	let watched = watchedNamespaces(spec?.template, namespace)
	let bound = planned.namespaces
	let containers = (spec?.template?.spec?.containers ?? []).map(({name, image = ""})=>`${name}=${image.replace(/^.*\/|[:@].*$/g, "")}`)
	return {id: planned.id, kind: planned.kind, name: metadata.name, namespace, uid: metadata.uid ?? "", created: Date.parse(metadata.creationTimestamp ?? ""), mark: markOf("apps", planned.kind, metadata), ready: !metadata.deletionTimestamp && (status?.readyReplicas ?? status?.numberReady ?? 0) > 0, reach: watched && bound ? watched.filter(name=>bound.includes(name)) : watched ?? bound, app: metadata.labels?.["app.kubernetes.io/name"], podLabels: spec?.selector?.matchLabels ?? {}, program: [metadata.labels?.["helm.sh/chart"]?.replace(/-v?\d+\.\d+.*$/, ""), ...containers].join(" ")}
}
async function findOperators(client, plan){
	let found = await Promise.all(plan.operators.map(async planned=>{
		let workload = await client.find(pathOf(workloads(planned.kind), planned.namespace, planned.name))
		return workload ? [toOperator(planned, workload)] : []
	}))
	return found.flat().filter(({mark})=>!mark?.startsWith("Helm") || mark === releaseMark(plan.release))
}
async function findPeers(client, plan, ours){
	let peers = []
	for(let operator of ours){
		let query = {labelSelector: operator.app ? `app.kubernetes.io/name=${operator.app}` : ""}
		let read = workload=>{
			let own = workload.metadata.namespace ?? ""
			let bound = plan.operators.find(({id})=>id === operator.id)?.namespaces && [own]
			return toOperator({...operator, namespaces: bound}, workload)
		}
		for(let namespace of plan.visible ?? [void 0]){
			let found = await tolerate(client.list(pathOf(workloads(operator.kind), namespace), read, {query}), 403) ?? []
			let outlives = peer=>!ours.some(({uid, mark})=>uid === peer.uid || mark && mark === peer.mark)
			peers.push(...found.filter(peer=>peer.ready && peer.program === operator.program && outlives(peer)))
		}
	}
	return peers
}
function reaches({reach}, namespace){
	return !reach || !namespace || reach.includes(namespace)
}

// drain/webhooks
var webhookKinds = ["validating", "mutating"].map(type=>endpoint("admissionregistration.k8s.io/v1", `${type}webhookconfigurations`))
async function isServing(client, {namespace, name}){
	let ready = await client.list(pathOf(endpoint("discovery.k8s.io/v1", "endpointslices"), namespace), slice=>slice.endpoints?.some(({conditions})=>conditions?.ready !== false), {query: {labelSelector: `kubernetes.io/service-name=${name}`}, once: true})
	return ready.includes(true)
}
function intercepts({rules = []}, resource){
	let {plural, group} = splitResource(resource)
	let has = (list, ...wanted)=>["*", ...wanted].some(word=>list?.includes(word))
	return rules.some(rule=>has(rule.apiGroups, group) && has(rule.resources, plural, "*/*") && has(rule.operations, "UPDATE", "DELETE"))
}
async function findDeadWebhooks(client, matters){
	let dead = []
	for(let kind of webhookKinds){
		for(let {metadata, webhooks = []} of await client.list(pathOf(kind), object=>object, {once: true})){
			for(let webhook of webhooks){
				let service = webhook.clientConfig?.service
				if(service && webhook.failurePolicy !== "Ignore" && matters(webhook) && !await isServing(client, service)){
					dead.push({configuration: `${kind.plural}/${metadata.name}`, webhook, service})
				}
			}
		}
	}
	return dead
}
function describeDeadWebhook({configuration, webhook, service}){
	return `webhook ${webhook.name} of ${configuration} has no ready pod behind Service ${service.namespace}/${service.name}`
}

// drain/report
var mostReported = 20
async function reportOn(client, plan, lastSeen, left, untouched){
	let shown = left.slice(0, mostReported)
	let inTheWay = webhook=>shown.some(({item})=>intercepts(webhook, item.resource))
	let live = await findOperators(client, plan).catch(()=>lastSeen)
	let [objects, operators, webhooks] = await Promise.all([mapParallel(shown, mostReported, async ({item, path, note})=>({item, evidence: [...note ? [note] : [], ...await evidenceOn(client, item, path)]})), mapParallel(plan.operators, 8, async planned=>{
		let operator = live.find(({name, kind, namespace})=>name === planned.name && kind === planned.kind && namespace === planned.namespace)
		if(!operator) return {operator: planned, state: "gone", evidence: []}
		return {operator: planned, state: operator.ready ? "ready" : "not ready", evidence: await podTroubles(client, operator)}
	}), plan.visible ? [] : orExcuse("the webhooks", findDeadWebhooks(client, inTheWay).then(dead=>dead.map(describeDeadWebhook)))])
	return {objects, total: left.length, untouched, operators, webhooks}
}

// drain/describe
var exitCodeOf = {drained: exitCodes.done, planned: exitCodes.done, blocked: exitCodes.refused, "no-operator": exitCodes.refused, stuck: exitCodes.stuck, interrupted: exitCodes.interrupted}
function describeEvent(event){
	if(event.type === "deleting") return `deleting ${event.count} ${event.resource}`
	if(event.type === "awaiting-operator") return "waiting for the operator to be ready"
	let left = event.resources.map(({resource, left: left2})=>`${left2} ${resource}`).join(", ")
	return `waiting for ${left}${event.later ? `; ${event.later} more come after` : ""}`
}
function describeItem(item){
	return displayName(item) + (item.finalizers?.length ? ` (finalizer ${oneLine(item.finalizers.join(", "))})` : "")
}
function firstLines(values, describe){
	let more = values.length - mostReported
	return [...values.slice(0, mostReported).map(describe), ...more > 0 ? [`... and ${more} more`] : []]
}
function describeWarnings({assessment, returning, status}){
	let stranded = assessment.harms.filter(({blocks})=>!blocks)
	return [...firstLines(stranded, harm=>`warning: ${describeHarm(harm)}`), ...firstLines(status === "stuck" ? [] : returning, item=>`warning: ${displayName(item)} keeps coming back, created by ${item.creator}`)]
}
function describeTrouble({status, assessment, report}){
	let blockers = assessment.harms.filter(({blocks})=>blocks)
	if(status === "blocked") return firstLines(blockers, describeHarm)
	return report ? describeReport(report) : []
}
function describeVerdict({status, deleted, report, assessment}){
	let done = deleted > 0 ? `${count(deleted, "object")} deleted` : "nothing was deleted"
	let blockers = assessment.harms.filter(({blocks})=>blocks).length
	return {drained: deleted > 0 ? `drained: ${done}, and every finalizer has run` : "drained: nothing to delete", planned: `dry run: ${count(assessment.targets.length, "object")} would go; ${done}`, blocked: `refused: the uninstall would harm ${count(blockers, "object")}; ${done}`, "no-operator": `refused: no operator pod is ready to run the finalizers; ${done}`, stuck: `stuck: ${count(report?.total ?? 0, "object")} did not go; the operator was not removed`, interrupted: `interrupted: ${done}, and the operator was not removed`}[status]
}
function describeHarm({item, type, reason}){
	return `${describeItem(item)} would be ${type}: ${reason}`
}
function describeReport({objects, total, untouched, operators, webhooks}){
	return [...objects.flatMap(({item, evidence})=>[`${describeItem(item)} is still there`, ...evidence.map(indent)]), ...total > objects.length ? [`... and ${total - objects.length} more`] : [], ...untouched > 0 ? [`${count(untouched, "object")} not deleted yet, because these come first`] : [], ...operators.flatMap(({operator, state, evidence})=>[`operator ${displayName(operator)} is ${state}`, ...evidence.map(indent)]), ...webhooks]
}

// sleep
import {setTimeout as setTimeout2} from "node:timers/promises"

// kube/removal
async function remove(client, path, uid){
	let body = {propagationPolicy: "Background", preconditions: {uid}}
	return Boolean(await tolerate(client.request("DELETE", path, {body}), 404, 409))
}

// drain/world
function kindOf(plan, item){
	return plan.kinds.find(({resource})=>resource === item.resource)
}
function serving(plan, operators, item){
	let ids = kindOf(plan, item)?.operators
	return operators.filter(operator=>(!ids || ids.includes(operator.id)) && reaches(operator, item.namespace))
}
function doomedBy(world, item, ...fates){
	if(fates.includes(world.crds.get(item.resource) ?? "stays")) return "CRD"
	return fates.includes(world.namespaces.get(item.namespace ?? "") ?? "stays") ? "namespace" : void 0
}

// drain/verdict
function judge(plan, world, departed = new Map()){
	let byUid = new Map(world.items.map(item=>[item.uid, item]))
	let ownerOf = item=>item.controller ?? (kindOf(plan, item) ? void 0 : item.owners[0])
	let hanging = new Set()
	for(let start of world.items.filter(({finalizers})=>finalizers.length > 0)){
		for(let item = start; item && !item.keep && !hanging.has(item.uid); item = byUid.get(ownerOf(item) ?? "")){
			hanging.add(item.uid)
		}
	}
	let unmarked = new Set(plan.unmarked.flatMap(name=>[displayName(name), displayName({...name, namespace: ""})]))
	let judged = new Map()
	let followOwner = (item, uid)=>{
		let owner = byUid.get(uid)
		let goesWith = departed.get(uid)
		if(!owner && goesWith) return {verdict: "await", reason: "its owner was deleted", goesWith}
		if(!owner && world.operators.some(operator=>operator.uid === uid) && kindOf(plan, item)?.role === "managed"){
			return {verdict: hanging.has(item.uid) ? "delete" : "leave", reason: "the operator's workload owns it"}
		}
		if(!owner){
			let orphan = item.terminating && hanging.has(item.uid) && !isOlder(plan, world, item) && serving(plan, world.operators, item).length > 0
			if(orphan) return {verdict: "await", reason: "it is already being deleted"}
			return {verdict: "not-ours", reason: "something else owns it", older: isOlder(plan, world, item)}
		}
		let above = judgeOnce(owner)
		let verdict = above.verdict === "delete" ? "await" : above.verdict
		return {verdict, reason: `${displayName(owner)} owns it`, goesWith: above.goesWith, older: above.older}
	}
	let rule = item=>{
		if(item.keep) return {verdict: "keep", reason: `it is marked to keep (${item.keep})`}
		if(kindOf(plan, item)?.role === "excluded") return {verdict: "keep", reason: "the configuration excludes its kind"}
		let own = item.mark ? item.mark === world.ourMark : unmarked.has(displayName(item))
		let owner = ownerOf(item)
		let {selector} = plan.policy
		if(!own && !owner && kindOf(plan, item) && selector && !selects(selector, item.labels)){
			return {verdict: "keep", reason: "it does not match the selector"}
		}
		return owner ? followOwner(item, owner) : ruleOnRoot(plan, world, item, own, hanging.has(item.uid))
	}
	let judgeOnce = item=>{
		let known = judged.get(item.uid)
		if(known) return known
		let judgement = {item, verdict: "not-ours", reason: "", goesWith: item.resource, hangs: hanging.has(item.uid)}
		judged.set(item.uid, judgement)
		return Object.assign(judgement, rule(item))
	}
	return world.items.map(judgeOnce)
}
function ruleOnRoot(plan, world, item, own, hangs){
	let kind = kindOf(plan, item)
	let operators = serving(plan, world.operators, item)
	let older = isOlder(plan, world, item)
	let notOurs = reason=>({verdict: "not-ours", reason, older})
	if(!kind) return notOurs("its kind is not the operator's")
	if(own){
		let unwatched = operators.length === 0 && world.operators.some(({id})=>kind.operators.includes(id))
		if(unwatched) return {verdict: "leave", reason: "it is the release's, but the operator does not watch it", own}
		return {verdict: "delete", reason: "it is the release's", own}
	}
	if(item.mark) return notOurs(`it belongs to ${item.mark}`)
	if(kind.role === "own") return notOurs("its kind may not be the operator's")
	if(operators.length === 0) return notOurs("no operator of this release watches it")
	if(older && !plan.policy.includeOlder) return notOurs("it is older than this release's operator")
	let {scope, purge} = plan.policy
	let home = [plan.release, ...operators].some(({namespace})=>namespace === item.namespace)
	let doomed = doomedBy(world, item, "goes")
	if(scope === "release" || scope === "namespace" && !home && !doomed) return notOurs(`it is outside the scope "${scope}"`)
	let rival = serving(plan, world.peers, item).find(({namespace})=>!home || namespace === item.namespace)
	if(rival) return notOurs(`${displayName(rival)} serves it too`)
	if(!hangs && !purge) return {verdict: "leave", reason: "it has no finalizer, so it cannot hang"}
	return {verdict: "delete", reason: doomed && !home ? `its ${doomed} goes with the release` : `it is in the scope "${scope}"`}
}
function isOlder(plan, world, item){
	let operators = serving(plan, world.operators, item)
	return operators.length > 0 && operators.every(({created})=>item.created < created)
}
function goes({verdict}){
	return verdict === "delete" || verdict === "await"
}

// drain/blockers
function harmsOf(plan, world, judgements, links){
	let going = new Set(world.operators.map(({uid})=>uid))
	for(let judgement of judgements){
		let {item, verdict, own} = judgement
		if(goes(judgement) || verdict === "leave" && (own || doomedBy(world, item, "goes"))) going.add(item.uid)
	}
	let linksFrom = groupBy(links.filter(({evidence})=>evidence !== "faint"), ({from})=>from.uid)
	let destruction = ({item, older})=>{
		let kind = kindOf(plan, item)
		if(item.mark === world.ourMark && !item.keep && !item.controller && kind) return void 0
		let container = doomedBy(world, item, "goes", "maybe")
		if(container) return `its ${container} goes with the release`
		if(item.keepIsVoid && !item.controller) return "Helm will delete it, because it was not deployed with helm.sh/resource-policy"
		if(item.owners.length > 0 && item.owners.every(uid=>going.has(uid))) return "its owner goes with the release"
		if(item.finalizers.length === 0) return void 0
		for(let link of linksFrom.get(item.uid) ?? []){
			let target = link.to.find(({uid, created})=>going.has(uid) && !(older && item.created < created))
			if(target) return `it refers to ${displayName(target)}, which goes with the release`
		}
		return void 0
	}
	return judgements.flatMap(judgement=>{
		let {item, verdict, reason, older} = judgement
		if(verdict !== "keep" && verdict !== "not-ours") return []
		let destroyed = destruction(judgement)
		if(destroyed) return [{item, type: "destroyed", reason: `${reason}, and ${destroyed}`, blocks: true}]
		let alone = serving(plan, world.operators, item).length > 0 && serving(plan, world.peers, item).length === 0
		if(verdict === "keep" || item.finalizers.length === 0 || !alone) return []
		let {onStrand, olderOnlyWarns} = plan.policy
		let blocks = onStrand === "abort" && !(older && olderOnlyWarns) && kindOf(plan, item)?.role !== "own"
		return [{item, type: "stranded", reason: `${reason}, and nothing would be left to run its finalizer`, blocks}]
	})
}

// drain/finalizers
function isBuiltInFinalizer(finalizer){
	return /^(orphan|foregroundDeletion|kubernetes)$|^((batch|service|snapshot\.storage)\.)?kubernetes\.io\/|^(apiextensions|networking)\.k8s\.io/.test(finalizer)
}
function domainOf(name){
	let labels = (name.split("/")[0] ?? "").split(".")
	let shared = /(^|\.)(k8s\.io|x-k8s\.io|k8s-sigs\.io|kubernetes\.io|openshift\.io|coreos\.com|github\.io|example\.com)$/
	return labels.slice(shared.test(labels.join(".")) ? -3 : -2).join(".")
}
function finalizerTest({kinds}, seen, prefixes = []){
	let domains = kinds.filter(({role})=>role === "managed").map(({resource})=>domainOf(resource))
	return name=>seen.has(name) || domains.includes(domainOf(name)) || prefixes.some(prefix=>name.startsWith(prefix))
}

// drain/references
var suffix = /[-_]?(ref|reference|name|selector)s?$/i
var builtInNoun = /(secret|configmap|serviceaccount|storageclass|priorityclass|runtimeclass|ingressclass|volume|claim|container|namespace|port|host|image|scheduler|file|key)s?$|^(pod|node|service)s?$/
var podFields = /^(affinity|tolerations|env|envFrom|volumes|volumeMounts|(init)?[cC]ontainers|metadata|labels|annotations|topologySpreadConstraints)$/
var deployerLabel = /(^|\.)(kubernetes\.io|helm\.sh|argoproj\.io|fluxcd\.io)\/|^(app|release|chart|heritage|name)$/
var parentNoun = /^(cluster|instance|parent|server|owner)$/
var objectName = /^[a-z0-9][-a-z0-9.]{0,252}$/
var mostPlainStrings = 16
function nounOf(field){
	return field.replace(/^.*\//, "").replace(suffix, "").replace(suffix, "").replace(/[-_.]/g, "").toLowerCase()
}
function meansKind(noun, kind){
	let name = kind.toLowerCase()
	return [noun, noun.replace(/e?s$/, ""), noun.replace(/s$/, "")].some(word=>word.length > 2 && (word.endsWith(name) || name.endsWith(word) && !builtInNoun.test(word)))
}
function meansBuiltIn(noun){
	return builtInNoun.test(noun)
}
function meansParent(noun){
	return parentNoun.test(noun)
}
function isPodField(field){
	return podFields.test(field)
}
function referencesOf({metadata, spec}){
	let found = []
	for(let [key, name] of Object.entries(metadata.labels ?? {})){
		let noun = nounOf(key)
		if(!deployerLabel.test(key) && objectName.test(name)) found.push({noun, name, explicit: meansParent(noun)})
	}
	let plainStrings = 0
	let visit = (field, value, depth)=>{
		if(depth > 6 || isPodField(field)) return
		if(Array.isArray(value)){
			for(let element of value) visit(field, element, depth + 1)
			return
		}
		let noun = nounOf(field)
		let explicit = suffix.test(field) || meansParent(noun)
		if(typeof value === "string"){
			let wanted = noun && objectName.test(value) && (explicit || depth < 3 && plainStrings++ < mostPlainStrings)
			if(wanted) found.push({noun, name: value, explicit: explicit && !/name$/i.test(field)})
		} else if(typeof value === "object" && value !== null){
			let fields = value
			let selector = /selector$/i.test(field) ? asSelector(fields) : void 0
			let [name, namespace, kind] = [fields.name, fields.namespace, fields.kind].map(asText)
			if(selector) found.push({noun, selector, explicit: noun !== ""})
			else if(name && depth > 0) found.push({noun, name, namespace, kind, explicit})
			if(!selector){
				for(let [key, child] of Object.entries(fields)) if(key !== "kind") visit(key, child, depth + 1)
			}
		}
	}
	visit("", spec, 0)
	return found
}
function asText(value){
	return typeof value === "string" && value ? value : void 0
}
function asSelector(fields){
	let {matchLabels, matchExpressions} = fields
	if(matchLabels || matchExpressions){
		let expressions = Array.isArray(matchExpressions) ? matchExpressions.filter(Boolean) : []
		return {matchLabels: Object(matchLabels), matchExpressions: expressions}
	}
	let values = Object.values(fields)
	let plain = values.length > 0 && !("name" in fields) && values.every(value=>typeof value === "string")
	return plain ? {matchLabels: fields} : void 0
}

// drain/links
function linksOf(items){
	let byName = groupBy(items, ({name})=>name)
	let resolved = new Map()
	return items.flatMap(from=>from.references.flatMap(reference=>{
		let candidates = reference.selector ? items : byName.get(reference.name ?? "")
		if(!candidates) return []
		let key = JSON.stringify([from.resource, from.namespace, reference])
		let targets = resolved.get(key) ?? resolve(from, reference, candidates)
		resolved.set(key, targets)
		return targets.map(target=>({from, ...target}))
	}))
}
function resolve(from, reference, candidates){
	let {selector, namespace} = reference
	let matching = candidates.filter(item=>(!selector || selects(selector, item.labels)) && (!namespace || !item.namespace || item.namespace === namespace))
	let found = [...groupBy(matching, ({resource})=>resource)].flatMap(([resource, ofKind])=>{
		let evidence = weigh(reference, ofKind[0]?.kind ?? "")
		let kindred = resource !== from.resource && domainOf(resource) === domainOf(from.resource)
		if(!evidence || evidence !== "certain" && !kindred) return []
		let near = ofKind.filter(item=>!item.namespace || !from.namespace || item.namespace === from.namespace)
		let to = near.length > 0 || evidence === "faint" ? near : ofKind
		return to.length > 0 ? [{to, evidence}] : []
	})
	let certain = found.filter(({evidence})=>evidence === "certain")
	return certain.length > 0 ? certain : found
}
function weigh({noun, kind, explicit}, targetKind){
	if(kind) return kind === targetKind ? "certain" : void 0
	if(meansKind(noun, targetKind)) return "certain"
	if(meansBuiltIn(noun)) return void 0
	return explicit ? "likely" : "faint"
}

// drain/order
var ranks = {declared: 0, certain: 1, schema: 2, likely: 3, faint: 4}
function orderOf(edges){
	let order = new Map()
	for(let rank of Object.values(ranks)){
		let after = reachable(edges.filter(edge=>edge.rank <= rank))
		for(let [from, later] of after){
			for(let to of later){
				if(!after.get(to)?.has(from)) order.set(to, (order.get(to) ?? new Set()).add(from))
			}
		}
	}
	return order
}
function stepsOf(kinds, order){
	let steps = []
	for(let rest = kinds; rest.length > 0; ){
		let step = rest.filter(kind=>!rest.some(other=>order.get(kind)?.has(other)))
		steps.push(step)
		rest = rest.filter(kind=>!step.includes(kind))
	}
	return steps
}
function reachable(edges){
	let after = new Map()
	for(let {from, to} of edges) after.set(from, (after.get(from) ?? new Set()).add(to))
	for(let later of after.values()) for(const kind of later) for(const next of after.get(kind) ?? []) later.add(next)
	return after
}

// drain/schedule
function plannedEdges({kinds}){
	return kinds.flatMap(({resource: from, before = [], refersTo = []})=>[...before.map(to=>({from, to, rank: ranks.declared})), ...refersTo.map(to=>({from, to, rank: ranks.schema}))])
}
function liveEdges(plan, targets, links){
	let byUid = new Map(targets.map(target=>[target.item.uid, target]))
	let edges = new Map()
	let add = (from, to, rank)=>{
		if(from !== to) edges.set(`${from} ${to} ${rank}`, {from, to, rank})
	}
	for(let {from, to, evidence} of links){
		let source = byUid.get(from.uid)
		if(!source || !source.hangs && evidence !== "certain") continue
		let target = byUid.get(to.find(({uid})=>byUid.has(uid))?.uid ?? "")
		if(target) add(source.goesWith, target.goesWith, ranks[evidence])
	}
	let owned = new Map(targets.filter(({item, goesWith})=>item.resource !== goesWith).map(target=>[`${target.item.resource} ${target.goesWith}`, target]))
	for(let {item, goesWith} of owned.values()){
		for(let {from, to, rank} of plannedEdges(plan)){
			if(from === item.resource) add(goesWith, to, Math.max(rank, ranks.certain))
			if(to === item.resource) add(from, goesWith, Math.max(rank, ranks.certain))
		}
	}
	let hanging = new Set(targets.filter(({hangs})=>hangs).map(({goesWith})=>goesWith))
	for(let {resource, namedAfter = []} of plan.kinds) if(hanging.has(resource)) for(const to of namedAfter) add(resource, to, ranks.faint)
	let known = [...plannedEdges(plan), ...edges.values()]
	for(let {from, to} of known.filter(edge=>hanging.has(edge.from))){
		for(let other of known) if(other.to === to && !hanging.has(other.from)) add(from, other.from, ranks.faint)
	}
	return [...edges.values()]
}
function scheduleOf(edges, kinds){
	let order = orderOf(edges)
	let pairs = [...edges.map(({from, to})=>[from, to]), ...[...order].flatMap(([to, earlier])=>[...earlier].map(from=>[from, to]))]
	return {order, connected: new Set(pairs.filter(pair=>pair.every(kind=>kinds.has(kind))).flat())}
}
function goesLast({hangs, goesWith, verdict}, {connected}){
	return !hangs && !connected.has(goesWith) && verdict === "delete"
}
function dueOf(remaining, schedule){
	let early = remaining.filter(target=>target.verdict === "delete" ? !goesLast(target, schedule) : target.hangs || schedule.connected.has(target.goesWith))
	if(early.length === 0) return remaining
	let [due = []] = stepsOf(unique(early.map(({goesWith})=>goesWith)), schedule.order)
	return early.filter(({goesWith})=>due.includes(goesWith))
}
function inSteps(targets, schedule){
	let steps = []
	for(let rest = targets; rest.length > 0; ){
		let step = new Set(dueOf(rest, schedule))
		steps.push([...step])
		rest = rest.filter(target=>!step.has(target))
	}
	return steps
}

// drain/assess
function assess(plan, world, departed){
	let judgements = judge(plan, world, departed)
	let links = linksOf(world.items)
	let targets = judgements.filter(goes)
	let edges = [...plannedEdges(plan), ...liveEdges(plan, targets, links)]
	let schedule = scheduleOf(edges, new Set(targets.map(({goesWith})=>goesWith)))
	return {world, judgements, targets, harms: harmsOf(plan, world, judgements, links), edges, schedule}
}

// drain/ledger
var mostLives = 3
var Ledger = class {
	constructor(){
		this.departed = new Map()
		this.deleted = new Set()
		this.refusals = new Map()
		this.lives = new Map()
	}
	recordDelete({item, hangs}, round){
		this.deleted.add(item.uid)
		this.refusals.delete(item.uid)
		let before = this.lives.get(identity(item))
		let rounds = (before?.rounds ?? 0) + (before?.lastRound === round ? 0 : 1)
		this.lives.set(identity(item), {rounds, lastRound: round, hangs: hangs || before?.hangs === true})
	}
	keepsReturning(item){
		return !item.terminating && !this.deleted.has(item.uid) && (this.lives.get(identity(item))?.rounds ?? 0) >= mostLives
	}
	hungBefore(item){
		return this.lives.get(identity(item))?.hangs === true
	}
}
function identity({resource, namespace, generateName, name}){
	return `${resource}/${namespace}/${generateName ?? name}`
}

// kube/transport
import http from "node:http"
import https from "node:https"
function exchange(server, {method, path, headers, body, agent, timeoutMs}){
	let url = server.replace(/\/+$/, "") + path
	return new Promise((resolve2, reject)=>{
		let length = body === void 0 ? {} : {"content-length": Buffer.byteLength(body)}
		let options = {method, agent, headers: {...headers, ...length}}
		let request = (url.startsWith("http:") ? http : https).request(url, options, response=>{
			let chunks = []
			response.on("data", chunk=>chunks.push(chunk))
			response.on("error", reject)
			response.on("end", ()=>{
				resolve2({status: response.statusCode ?? 0, headers: response.headers, text: Buffer.concat(chunks).toString()})
			})
		})
		let timer = setTimeout(()=>request.destroy(new Error(`no answer in ${Math.ceil(timeoutMs / 1e3)}s`)), timeoutMs)
		request.on("close", ()=>clearTimeout(timer))
		request.on("error", reject)
		request.end(body)
	})
}

// kube/client
var patienceMs = 6e4
var answerMs = 15e3
var pageBytes = 1e6
function metadataAccept(kind = "PartialObjectMetadata"){
	return `application/json;as=${kind};g=meta.k8s.io;v=v1,application/json`
}
var Client = class {
	constructor(connection, options = {}){
		this.connection = connection
		this.options = options
		this.deadline = Infinity
		this.clockOffsetMs = 0
		this.answered = false
		this.warmAt = Date.now() + (options.warmUpMs ?? 0)
	}
	async request(method, path, options = {}){
		return (await this.persist(method, path, options)).value
	}
	find(path, options){
		return tolerate(this.request("GET", path, options), 404)
	}
	async list(path, reduce, {metadataOnly, query, once} = {}){
		let accept = metadataOnly ? metadataAccept("PartialObjectMetadataList") : void 0
		let results = []
		let token = ""
		let limit = metadataOnly ? 250 : 50
		for(let restarts = 0; ; ){
			let search = new URLSearchParams({...query, limit: String(limit), ...token && {continue: token}})
			try {
				let {value: page, bytes} = await this.persist("GET", `${path}?${search}`, {accept, once})
				if(!page.kind?.endsWith("List")) throw new ApiError(0, "the answer is not a list", `GET ${path}`)
				for(let object of page.items ?? []) results.push(reduce(object))
				token = page.metadata?.continue ?? ""
				if(!token) return results
				limit = Math.max(5, Math.min(2e3, Math.ceil(pageBytes * (page.items?.length ?? 0) / bytes) || limit))
			} catch(error){
				if(!hasStatus(error, 410) || ++restarts > 10) throw error
				results = []
				token = ""
			}
		}
	}
	async persist(method, path, options){
		let giveUpAt = Date.now() + patienceMs
		let renew = false
		for(let attempt = 0; ; attempt++){
			this.options.signal?.throwIfAborted()
			try {
				return await this.attempt(method, path, options, renew)
			} catch(error){
				if(!(error instanceof ApiError) || !this.mayPass(error, attempt, options.once)) throw error
				let pause = Math.max(error.retryAfterMs, Math.min(100 * 2 ** attempt, 2e3))
				if(Date.now() + pause > Math.min(giveUpAt, this.deadline)) throw error
				renew = error.status === 401
				if(attempt === 3) this.options.onRetry?.(error)
				await setTimeout2(pause, void 0, {signal: this.options.signal})
			}
		}
	}
	mayPass(error, attempt, once = false){
		let warming = Date.now() < this.warmAt
		if(once) return attempt < 3 && error.status >= 429
		if(error.status === 429) return true
		if(error.fromWebhook) return error.status >= 500 && attempt < 1
		if(error.status === 401) return warming || attempt < 4
		if(error.status === 403) return warming || attempt < 4
		if(error.status === 0) return warming || this.answered || attempt < 2
		return error.status >= 500
	}
	async attempt(method, path, options, renew){
		let label = `${method} ${path.split("?")[0]}`
		let {agent, headers} = await this.connection.authorize(renew)
		let response = await exchange(this.connection.server, {method, path, agent, body: options.body === void 0 ? void 0 : JSON.stringify(options.body), timeoutMs: Math.max(1e3, Math.min(options.once ? answerMs / 3 : answerMs, this.deadline - Date.now())), headers: {...headers, "user-agent": "finalizer-guard", accept: options.accept ?? "application/json", "content-type": options.contentType ?? "application/json"}}).catch(error=>{
			throw new ApiError(0, messageOf(error), label)
		})
		this.answered = true
		this.clockOffsetMs = Date.parse(response.headers.date ?? "") - Date.now() || 0
		let value = parseObject(response.text)
		if(response.status >= 300){
			let detail = oneLine(typeof value?.message === "string" ? value.message : response.text, 500)
			throw new ApiError(response.status, detail, label, Number(response.headers["retry-after"]) * 1e3 || 0)
		}
		if(!value) throw new ApiError(0, "the answer is not whole JSON", label)
		return {value, bytes: response.text.length}
	}
}
function parseObject(text){
	try {
		let value = JSON.parse(text)
		return typeof value === "object" && value !== null ? value : void 0
	} catch {
		return void 0
	}
}

// kube/discovery
var Discovery = class {
	constructor(client){
		this.client = client
		this.documents = new Map()
	}
	async resolve(resource, storedVersion){
		let {plural, group} = splitResource(resource)
		let versions = await this.versions(group)
		for(let version of storedVersion && versions.includes(storedVersion) ? [storedVersion, ...versions] : versions){
			let apiVersion = group ? `${group}/${version}` : version
			let list = await this.read(group ? `/apis/${encodeURIComponent(group)}/${version}` : "/api/v1")
			let found = list?.resources?.find(({name})=>name === plural)
			if(found) return {resource, apiVersion, plural, kind: found.kind, namespaced: found.namespaced}
		}
		return void 0
	}
	forget(){
		this.documents.clear()
	}
	async versions(group){
		if(!group) return ["v1"]
		let found = await this.read(`/apis/${encodeURIComponent(group)}`)
		return found?.versions?.map(({version})=>version) ?? []
	}
	read(path){
		let document = this.documents.get(path) ?? this.client.find(path)
		this.documents.set(path, document)
		return document
	}
}
function crdExists(client, resource, once){
	return client.find(pathOf(crds, void 0, resource), {accept: metadataAccept(), once}).then(Boolean)
}

// drain/lister
var Lister = class {
	constructor(client, plan){
		this.client = client
		this.plan = plan
		this.served = new Map()
		this.discovery = new Discovery(client)
	}
	async list(resource, read, metadataOnly){
		let {client, plan} = this
		let planned = plan.kinds.find(kind=>kind.resource === resource)
		for(let attempt = 0; attempt < 6; attempt++){
			let kind = await this.discovery.resolve(resource, planned?.storedVersion)
			if(kind){
				this.served.set(resource, kind)
				let places = plan.visible ? kind.namespaced ? plan.visible : [] : [void 0]
				let listing = mapParallel(places, 1, namespace=>client.list(pathOf(kind, namespace), object=>read(kind, object), {metadataOnly}))
				let lists = await tolerate(listing, 404)
				if(lists) return lists.flat()
			} else if(!planned || !await this.mayExist(resource, attempt)) return []
			this.discovery.forget()
			await setTimeout2(100 * 2 ** attempt)
		}
		throw new Failure(`${resource} exists, but no version of it can be listed`, `Look at: kubectl get crd ${resource} -o yaml`)
	}
	pathTo({resource, namespace, name}){
		return pathOf(this.served.get(resource), namespace, name)
	}
	async mayExist(resource, attempt){
		let exists = crdExists(this.client, resource, this.plan.visible !== void 0)
		return await tolerate(exists, 403) ?? (this.served.has(resource) && attempt < 4)
	}
}

// drain/item
function toItem({resource, kind}, object, ourMark){
	let {metadata} = object
	let owners = metadata.ownerReferences ?? []
	let mark = markOf(splitResource(resource).group, kind, metadata)
	let writers = (metadata.managedFields ?? []).filter(({subresource})=>!subresource)
	return {resource, kind, name: metadata.name, namespace: metadata.namespace, uid: metadata.uid ?? "", created: Date.parse(metadata.creationTimestamp ?? ""), terminating: metadata.deletionTimestamp !== void 0, finalizers: (metadata.finalizers ?? []).filter(finalizer=>!isBuiltInFinalizer(finalizer)), labels: metadata.labels ?? {}, owners: owners.map(({uid})=>uid), controller: owners.find(({controller})=>controller)?.uid, mark, keep: keepOf(metadata), keepIsVoid: fateOf(mark, ourMark, metadata) === "maybe", generateName: metadata.generateName, creator: (writers.find(({fieldsV1})=>fieldsV1 && "f:spec" in fieldsV1) ?? writers[0])?.manager, references: referencesOf(object)}
}

// drain/survey
var width = 3
var Survey = class {
	constructor(client, plan, lister, onObject){
		this.client = client
		this.plan = plan
		this.lister = lister
		this.onObject = onObject
		this.finalizersSeen = new Set()
	}
	async look(){
		let {client, plan, lister} = this
		let operators = await findOperators(client, plan)
		let ourMark = operators.find(({mark})=>mark)?.mark ?? releaseMark(plan.release)
		let read = (kind, object)=>{
			let item = toItem(kind, object, ourMark)
			this.onObject?.(item, object)
			return item
		}
		let ofKinds = (await mapParallel(plan.kinds, width, ({resource})=>lister.list(resource, read, false))).flat()
		let items = [...ofKinds, ...await this.carried(ofKinds, ourMark)]
		let others = items.filter(({mark, keep, controller})=>mark !== ourMark || keep || controller)
		let world = {items, operators, ourMark, peers: [], crds: new Map(), namespaces: new Map()}
		if(others.length > 0) world.peers = await findPeers(client, plan, operators)
		for(let {resource, crd} of plan.kinds){
			if(!others.some(item=>item.resource === resource)) continue
			let path = pathOf(crds, void 0, resource)
			let fate = plan.exact ? crd : await this.liveFate(path, "apiextensions.k8s.io", "CustomResourceDefinition", ourMark)
			world.crds.set(resource, fate ?? (crd === "stays" ? crd : "maybe"))
		}
		await mapParallel(unique(others.flatMap(({namespace})=>namespace ?? [])), 8, async name=>{
			let fate = plan.exact ? plan.exact.namespaces.includes(name) && "goes" : await this.liveFate(pathOf(namespaces, void 0, name), "", "Namespace", ourMark)
			world.namespaces.set(name, fate || "stays")
		})
		return world
	}
	async present(resources){
		let uids = await mapParallel(resources, width, resource=>this.lister.list(resource, (_, {metadata})=>metadata.uid ?? "", true))
		return new Set(uids.flat())
	}
	async carried(ofKinds, ourMark){
		let {plan, finalizersSeen: seen} = this
		for(let item of ofKinds) if(kindOf(plan, item)?.role === "managed") for(const name of item.finalizers) seen.add(name)
		let found = await mapParallel(plan.carriers, width, ({resource, finalizers: prefixes})=>{
			let isOperators = finalizerTest(plan, seen, prefixes)
			let read = (kind, object)=>{
				let finalizers = object.metadata.finalizers?.filter(isOperators)
				return finalizers?.length ? [{...toItem(kind, object, ourMark), finalizers, references: []}] : []
			}
			return this.lister.list(resource, read, true)
		})
		return found.flat(2)
	}
	async liveFate(path, group, kind, ourMark){
		if(this.plan.visible) return void 0
		let fate = found=>found ? fateOf(markOf(group, kind, found.metadata), ourMark, found.metadata) : "stays"
		return tolerate(this.client.find(path, {accept: metadataAccept()}).then(fate), 403)
	}
}

// drain/drain
var deleteWidth = 16
var operatorWaitMs = 2e4
var stallMs = 4e3
var reportMs = 8e3
function drain(client, plan, options){
	return new Drain(client, plan, options).run()
}
var Drain = class {
	constructor(client, plan, options){
		this.client = client
		this.plan = plan
		this.options = options
		this.ledger = new Ledger()
		this.remaining = []
		this.returning = []
		this.lister = new Lister(client, plan)
		this.survey = new Survey(client, plan, this.lister, options.onObject)
		this.deadline = options.deadline
	}
	async run(){
		try {
			this.client.deadline = this.deadline
			return await this.conclude(await this.rounds())
		} catch(error){
			if(this.assessment && this.options.signal?.aborted) return await this.conclude("interrupted")
			let late = error instanceof ApiError && Date.now() > this.deadline - 2500
			if(late && this.remaining.length > 0) return await this.conclude("stuck", `the last request failed: ${messageOf(error)}`)
			throw error
		} finally {
			this.client.deadline = Infinity
		}
	}
	async rounds(){
		let operatorDeadline
		for(let round = 0; ; round++){
			let started = Date.now()
			let assessment = await this.look()
			let lookMs = Date.now() - started
			if(assessment.harms.some(({blocks})=>blocks)) return "blocked"
			if(this.plan.policy.dryRun) return "planned"
			if(this.returning.some(({item, hangs})=>hangs || this.ledger.hungBefore(item))) return "stuck"
			if(this.remaining.length === 0) return "drained"
			if(Date.now() >= this.deadline) return "stuck"
			if(this.unserved(assessment).length > 0){
				if(operatorDeadline === void 0) this.options.onEvent?.({type: "awaiting-operator"})
				operatorDeadline ??= Date.now() + operatorWaitMs
				if(this.ledger.deleted.size === 0 && Date.now() + 1e3 >= Math.min(operatorDeadline, this.deadline)) return "no-operator"
				await this.pause(1e3)
				continue
			}
			let asked = Date.now()
			await this.options.beforeDeletes?.(assessment)
			this.deadline += Date.now() - asked
			this.client.deadline = this.deadline
			if(Date.now() - asked > 2e3 + lookMs) continue
			let due = dueOf(this.remaining, assessment.schedule)
			await this.deleteAll(due, round)
			await this.waitFor(due, assessment, Math.max(stallMs, 5 * lookMs))
		}
	}
	async look(){
		let {ledger} = this
		let assessment = assess(this.plan, await this.survey.look(), ledger.departed)
		let targets = groupBy(assessment.targets, ({item, verdict})=>verdict === "delete" && ledger.keepsReturning(item))
		this.assessment = assessment
		this.returning = targets.get(true) ?? []
		let abandoned = new Set(this.returning.map(({item})=>item.uid))
		this.remaining = (targets.get(false) ?? []).filter(({item})=>!abandoned.has(item.controller ?? ""))
		for(let {item, goesWith} of this.remaining) ledger.departed.set(item.uid, goesWith)
		return assessment
	}
	unserved({world}){
		return this.remaining.filter(({item, hangs})=>{
			let expected = this.plan.operators.some(({id})=>kindOf(this.plan, item)?.operators.includes(id))
			return hangs && expected && !serving(this.plan, [...world.operators, ...world.peers], item).some(({ready})=>ready)
		})
	}
	async deleteAll(due, round){
		let {ledger} = this
		let todo = due.filter(({item, verdict})=>verdict === "delete" && !item.terminating)
		let fresh = todo.filter(({item})=>!ledger.refusals.has(item.uid))
		for(let [resource, {length}] of groupBy(fresh, ({item})=>item.resource)){
			this.options.onEvent?.({type: "deleting", resource, count: length})
		}
		await mapParallel(todo, deleteWidth, async target=>{
			if(Date.now() >= this.deadline) return
			try {
				if(await remove(this.client, this.lister.pathTo(target.item), target.item.uid)) ledger.recordDelete(target, round)
			} catch(error){
				if(!(error instanceof ApiError && error.fromWebhook)) throw error
				ledger.refusals.set(target.item.uid, `the delete was refused: ${error.detail}`)
			}
		})
	}
	async waitFor(due, {schedule}, patienceMs2){
		let awaited = new Set(due)
		let left = due
		let progressAt = Date.now()
		for(let pauseMs = 25; Date.now() < Math.min(this.deadline, progressAt + patienceMs2); pauseMs = Math.min(pauseMs * 1.5, 1e3)){
			let started = Date.now()
			let present = await this.survey.present(unique(left.map(({item})=>item.resource)))
			let before = left.length
			left = left.filter(({item})=>present.has(item.uid))
			this.remaining = this.remaining.filter(target=>!awaited.has(target) || present.has(target.item.uid))
			if(left.length === 0 || dueOf(this.remaining, schedule).some(target=>!awaited.has(target))) return
			if(left.length < before) progressAt = Date.now()
			let resources = [...groupBy(left, ({item})=>item.resource)].map(([resource, {length}])=>({resource, left: length}))
			this.options.onEvent?.({type: "waiting", resources, later: this.remaining.length - left.length})
			await this.pause(Math.max(pauseMs, Date.now() - started))
		}
	}
	pause(ms){
		return setTimeout2(Math.max(0, Math.min(ms, this.deadline - Date.now())), void 0, {signal: this.options.signal})
	}
	async conclude(status, note){
		let {ledger} = this
		let assessment = this.assessment
		let outcome = {status, assessment, deleted: ledger.deleted.size, returning: this.returning.map(({item})=>item)}
		if(status !== "stuck" && status !== "no-operator") return outcome
		let due = status === "stuck" ? dueOf(this.remaining, assessment.schedule) : this.unserved(assessment)
		let left = [...this.returning, ...due].map(({item})=>({item, path: this.lister.pathTo(item), note: ledger.keepsReturning(item) ? `it keeps coming back, created by ${item.creator ?? "an unknown client"}` : ledger.refusals.get(item.uid) ?? note}))
		this.client.deadline = Date.now() + reportMs
		return {...outcome, report: await reportOn(this.client, this.plan, assessment.world.operators, left, this.remaining.length - due.length)}
	}
}

// kube/pod-connection
import {readFileSync} from "node:fs"
import {Agent} from "node:https"
var podAccount = "/var/run/secrets/kubernetes.io/serviceaccount"
function podServer({KUBERNETES_SERVICE_HOST: host = "", KUBERNETES_SERVICE_PORT: port = "443"}){
	return `https://${host.includes(":") ? `[${host}]` : host}:${port}`
}
function podConnection(){
	let agent = new Agent({ca: readFileSync(`${podAccount}/ca.crt`), keepAlive: true})
	let token = ""
	return {server: podServer(process.env), authorize: async renew=>{
		if(renew || !token) token = readFileSync(`${podAccount}/token`, "utf8").trim()
		return {agent, headers: {authorization: `Bearer ${token}`}}
	}}
}

// hook/settings
import {readFileSync as readFileSync2} from "node:fs"

// drain/plan
var planVersion = 1

// hook/settings
function readPlan(file){
	let plan = JSON.parse(readFileSync2(file, "utf8"))
	if(plan.version !== planVersion){
		throw new Failure(`unknown plan version ${plan.version}`, "Inject again.")
	}
	return plan
}

// drain/remedies
function kubectlOn(verb, resource, {name, namespace}){
	return `kubectl ${verb} ${shellWord(resource)} ${shellWord(name)}${namespace ? ` -n ${shellWord(namespace)}` : ""}`
}
function remediesFor({status, assessment, report}, command){
	let operator = report?.operators.find(({state})=>state !== "ready")?.operator
	if(status === "no-operator" && operator) return [`repair the operator: ${kubectlOn("describe", operator.kind.toLowerCase(), operator)}`]
	let stuck = report?.objects[0]?.item
	if(stuck) return [`see why it stays: ${kubectlOn("describe", stuck.resource, stuck)}`]
	let blockers = assessment.harms.filter(({blocks})=>blocks)
	let first = blockers[0]?.item
	if(!first) return []
	let blocking = new Set(blockers.map(({item})=>item))
	let judgements = assessment.judgements.filter(({item})=>blocking.has(item))
	let older = judgements.some(({older: older2})=>older2) ? " --include-older" : ""
	let withinReach = judgements.some(({reason})=>/outside the scope|is older/.test(reason))
	return [first.mark && first.mark !== assessment.world.ourMark ? `remove ${first.mark} first` : `move or delete them: ${kubectlOn("delete", first.resource, first)}`, ...withinReach ? [`delete them too: ${command} --scope cluster${older}`] : [], ...blockers.every(({type})=>type === "stranded") ? [`leave them without an operator: ${command} --on-strand warn`] : []]
}

// hook/stand-down
function reasonToStandDown({job, standDown, operators, allowArgoCd, now}, {release}){
	if(!job || job.metadata.deletionTimestamp) return "its Job is being deleted"
	if(standDown && !(Date.parse(standDown.data?.expires ?? "") < now)){
		let remove2 = kubectlOn("delete", "configmap", {name: standDown.metadata.name, namespace: release.namespace})
		return standDown.data?.expires ? "the release is drained already" : `the chart was applied as plain YAML, so this is no uninstall. If it is one, first run: ${remove2}`
	}
	if(allowArgoCd) return void 0
	let optIn = "Set finalizerGuard.argocd=true to drain when an Argo CD application is deleted"
	if(markOf("batch", "Job", job.metadata)?.startsWith("Argo")){
		return `Argo CD started it. ${optIn}`
	}
	let notHelms = operators.some(({kind, metadata})=>!metadata.annotations?.["helm.sh/hook"] && !markOf("apps", kind, metadata)?.startsWith("Helm"))
	return notHelms ? `Helm did not install the operator, so this is no Helm uninstall. ${optIn}` : void 0
}

// hook/ways-on
function waysOn({release, hook, policy}, outcome){
	let name = shellWord(release.name)
	let namespace = `-n ${shellWord(release.namespace)}`
	let client = `helm finalizer-guard uninstall ${name} ${namespace}`
	let longer = `wait longer: ${client} --timeout 30m (the hook waits finalizerGuard.timeoutSeconds=${policy.timeoutSeconds}; raise Helm's --timeout with it)`
	let remedies = outcome ? remediesFor(outcome, client) : []
	return ['The release is now "uninstalling". Ways on:', ...[...remedies, ...policy.dryRun ? [] : [`with the cause cleared, uninstall again: helm uninstall ${name} ${namespace}`], ...outcome?.status === "stuck" ? [longer] : [], ...remedies.some(line=>line.includes(client)) ? [] : [`drain from your machine: ${client} --scope ${policy.scope}`], `skip the guard, and risk stuck objects: helm uninstall ${name} ${namespace} --no-hooks`, `keep the release: helm rollback ${name} ${hook.revision} ${namespace}`].map(line=>`- ${line}`)]
}

// hook/run
function say(...lines){
	for(let line of lines) console.log(printable(line))
}
function progress(){
	let lastAt = Date.now()
	return event=>{
		if(event.type === "waiting" && Date.now() < lastAt + 6e4) return
		lastAt = Date.now()
		say(describeEvent(event))
	}
}
async function run(plan, prepare, jobName, checkOnly){
	let stop = new AbortController()
	process.once("SIGTERM", ()=>stop.abort())
	let client = new Client(podConnection(), {warmUpMs: 15e3, signal: stop.signal, onRetry: error=>say(`retrying ${error.message}`)})
	let {namespace} = plan.release
	let [job, standDown, ...operators] = await Promise.all([client.find(pathOf(jobs, namespace, jobName)), client.find(pathOf(configMaps, namespace, plan.hook.standDown)), ...plan.operators.map(operator=>client.find(pathOf(operator.package ? subscriptions : workloads(operator.kind), operator.namespace, operator.name)))])
	let now = Date.now() + client.clockOffsetMs
	let reason = reasonToStandDown({job, standDown, operators: operators.flatMap(found=>found ?? []), allowArgoCd: plan.hook.argocd, now}, plan)
	if(reason){
		say(`finalizer-guard stands down and deletes nothing: ${reason}`)
		return exitCodes.done
	}
	let deadline = Date.parse(job?.metadata.creationTimestamp ?? "") + plan.policy.timeoutSeconds * 1e3 - client.clockOffsetMs
	if(Date.now() > deadline) throw new Failure("its pod started too late", "Nothing was deleted.")
	let policy = {...plan.policy, dryRun: plan.policy.dryRun || checkOnly}
	let operation = await prepare(client, {...plan, policy})
	let outcome = await drain(client, operation.plan, {deadline, signal: stop.signal, onEvent: progress()})
	if(checkOnly && outcome.status === "planned"){
		say("finalizer-guard checked: nothing is in the way")
		return exitCodes.done
	}
	if(outcome.status === "drained") await operation.finish?.(deadline)
	let {targets, schedule} = outcome.assessment
	if(outcome.status === "planned") say(...firstLines(inSteps(targets, schedule).flat(), ({item, verdict})=>`would ${verdict} ${describeItem(item)}`))
	say(...describeWarnings(outcome), ...describeTrouble(outcome))
	if(outcome.status !== "drained") say(...waysOn(plan, outcome))
	say(`finalizer-guard ${describeVerdict(outcome)}`)
	return outcome.status === "planned" ? exitCodes.refused : exitCodeOf[outcome.status]
}
async function runHook(prepare){
	let plan
	try {
		plan = readPlan(new URL("plan.json", import.meta.url))
		process.exitCode = await run(plan, prepare, process.argv[2] ?? "", process.argv[3] === "--check")
	} catch(error){
		say(...plan ? waysOn(plan) : [], `finalizer-guard failed: ${messageOf(error)}${error instanceof Failure ? `. ${error.remedy}` : ""}`)
		process.exitCode = exitCodes.error
	}
}

// hook/main
await runHook(async (_, plan)=>({plan}));
