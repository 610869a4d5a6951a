#!lua flags=allow-oom
-- Set a key unless it is set, even in a full Redis, and return what it then holds.

redis.call('SET', KEYS[1], ARGV[1], 'NX')
return redis.call('GET', KEYS[1])
