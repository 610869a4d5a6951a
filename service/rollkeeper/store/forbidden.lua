#!lua flags=no-writes
-- Which of these commands the user's ACL forbids. Each is a JSON list of words.

local forbidden = {}
for _, command in ipairs(ARGV) do
  local words = cjson.decode(command)
  if not redis.acl_check_cmd(unpack(words)) then
    forbidden[#forbidden + 1] = words[1]
  end
end
return forbidden
