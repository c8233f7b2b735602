"""An independent breadth-first walk, with another HTML5 parser and the standard library's URL functions."""

import http.client
import re
from collections import deque
from urllib.parse import urldefrag, urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser


def walk(seeds):
    """Each URL's HTTP status, and the links between URLs on the seeds' hosts. A redirect is a link."""
    connections = {urlsplit(seed).netloc: http.client.HTTPConnection(urlsplit(seed).netloc) for seed in seeds}
    statuses, graph, queue, seen = {}, set(), deque(seeds), set(seeds)
    while queue:
        url = queue.popleft()
        connection = connections[urlsplit(url).netloc]
        connection.request("GET", "/" + url.split("/", 3)[3])
        response = connection.getresponse()
        body, statuses[url] = response.read(), response.status
        if response.status == 301:
            hrefs = [response.headers["Location"]]
        else:
            hrefs = page_links(body) if response.status == 200 and "html" in response.headers["Content-Type"] else []
        for href in set(hrefs):
            target = resolve(url, href)
            if target != url and target.startswith(tuple(seeds)):
                graph.add((url, target))
                if target not in seen:
                    seen.add(target)
                    queue.append(target)
    for connection in connections.values():
        connection.close()
    return statuses, graph


def resolve(base, href):
    """`urljoin` drops empty path segments, which a browser keeps."""
    href = re.sub(r"(?<=[^:]/)(?=/)", "EMPTY", href.strip().replace("\\", "/"))
    return urldefrag(urljoin(base, href)).url.replace(" ", "%20").replace("/EMPTY/", "//")


def page_links(body):
    tree = LexborHTMLParser(body)
    if refresh := tree.css_first("meta[http-equiv=refresh i]"):
        return re.findall(r"url=['\"]?([^'\"]+)", refresh.attributes["content"], re.IGNORECASE)
    if tree.css_first("meta[name=robots i][content*=nofollow i]"):
        return []
    nodes = tree.css(":is(a, area)[href]:not([rel~=nofollow], [rel~=ugc], [rel~=sponsored]), :is(frame, iframe)[src]")
    return [node.attributes.get("href") or node.attributes.get("src") or "" for node in nodes]
