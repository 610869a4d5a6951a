#!lua
-- Add to a count in a window of seconds that starts with the first addition, and return the count.

local count = redis.call('INCRBY', KEYS[1], ARGV[2])
redis.call('EXPIRE', KEYS[1], ARGV[1], 'NX')
return count
