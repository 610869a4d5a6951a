"""Redis's contents as JSON, value by value, so that they load into a Redis of any version."""


def _text(data):
    # Latin-1 maps every byte to itself, and leaves JSON readable.
    return data.decode("latin-1")


def _bytes(text):
    return text.encode("latin-1")


def dumped(store):
    readers = {
        b"string": lambda key: _text(store.get(key)),
        b"set": lambda key: sorted(map(_text, store.smembers(key))),
        b"hash": lambda key: {_text(field): _text(value) for field, value in store.hgetall(key).items()},
        b"zset": lambda key: {
            _text(member): score for member, score in store.zrange(key, 0, -1, withscores=True)
        },
        b"stream": lambda key: [
            [_text(at), {_text(f): _text(v) for f, v in fields.items()}] for at, fields in store.xrange(key)
        ],
    }
    lasting = (key for key in store.scan_iter() if store.ttl(key) == -1)
    return {_text(key): [_text(kind := store.type(key)), readers[kind](key)] for key in lasting}


def load(store, dump):
    for key, (kind, value) in dump.items():
        match kind:
            case "string":
                store.set(key, _bytes(value))
            case "set":
                store.sadd(key, *map(_bytes, value))
            case "hash":
                store.hset(key, mapping={_bytes(field): _bytes(inner) for field, inner in value.items()})
            case "zset":
                store.zadd(key, {_bytes(member): score for member, score in value.items()})
            case "stream":
                for at, fields in value:
                    store.xadd(key, {field: _bytes(inner) for field, inner in fields.items()}, id=at)
