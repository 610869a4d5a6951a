#!lua flags=allow-oom
-- Remove these keys of one encounter, and wake its followers. It is the way out when Redis is full.

redis.call('UNLINK', unpack(KEYS))
redis.call('PUBLISH', ARGV[1], ARGV[2])
return 1
